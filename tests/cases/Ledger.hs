{-# LANGUAGE CPP #-}
-- lock-contention: four clerks format each entry while holding a lock that is built on STM.
import Control.Concurrent (myThreadId)
import Control.Concurrent.Async (asyncOn, wait)
import Control.Exception (bracket_, evaluate)
import Control.Monad (forM, forM_, when)
import Data.IORef
import GHC.Conc
import System.Environment (getArgs)

format :: Int -> Int
format entry = length (concatMap show [entry .. entry + 12000])

main :: IO ()
main = do
  [entries] <- map read <$> getArgs
  held <- newTVarIO False
  size <- newIORef 0
  let acquire = atomically (readTVar held >>= (`when` retry) >> writeTVar held True)
      locked = bracket_ acquire (atomically (writeTVar held False) >> yield)
  clerks <- forM [0 .. 3] $ \c -> asyncOn c $ do
    myThreadId >>= (`labelThread` ("clerk-" ++ show c))
    forM_ [c, c + 4 .. entries] $ \entry -> do
#ifdef FIXED
      text <- evaluate (format entry)
      locked (modifyIORef' size (+ text))
#else
      locked (modifyIORef' size (+ format entry))
#endif
  mapM_ wait clerks
  readIORef size >>= print
