{-# LANGUAGE CPP #-}
-- blackhole-contention: both workers read a lazy table in the same order, and meet at every entry.
import Control.Concurrent.Async (asyncOn, wait)
import Control.Exception (evaluate)
import Control.Monad (forM)
import System.Environment (getArgs)

entry :: Int -> Int
entry key = length (concatMap show [key .. key + 200000])

main :: IO ()
main = do
  [size] <- map read <$> getArgs
  let table = map entry [1 .. size]
  _ <- evaluate (length table)
  workers <- forM [0, 1] $ \w -> asyncOn w $ do
#ifdef FIXED
    mapM_ evaluate [value | (key, value) <- zip [0 ..] table, key `mod` 2 == w]
#endif
    evaluate (sum (map (`div` (w + 1)) table))
  mapM wait workers >>= print
