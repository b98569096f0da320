{-# LANGUAGE BangPatterns #-}
-- gc-sync-stall: an unboxed loop on one cap holds up the parallel collections that a report needs.
import Control.Concurrent.Async (asyncOn, wait)
import Control.Concurrent (myThreadId)
import Control.Exception (evaluate)
import GHC.Conc (labelThread)
import System.Environment (getArgs)

area :: Int -> Double
area part = go 0 0
  where
    go :: Int -> Double -> Double
    go 6000000 !total = total
    go i !total = go (i + 1) (total + sqrt (fromIntegral (i + part)))
{-# NOINLINE area #-}

main :: IO ()
main = do
  [parts, rows] <- map read <$> getArgs
  integrator <- asyncOn 1 $ do
    myThreadId >>= (`labelThread` "integrator")
    sum <$> mapM (evaluate . area) [1 .. parts]
  report <- asyncOn 0 (evaluate (length (unlines (map show [1 .. rows]))))
  wait integrator >>= print
  wait report >>= print
