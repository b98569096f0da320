{-# LANGUAGE CPP #-}
-- thread-leak: every third client's listener is never told to stop.
import Control.Concurrent
import Control.Exception (evaluate)
import Control.Monad (forM, when)
import GHC.Conc (labelThread)
import System.Environment (getArgs)

isClosed :: Int -> Bool
#ifdef FIXED
isClosed _ = True
#else
isClosed client = client `mod` 3 /= 0
#endif

main :: IO ()
main = do
  [clients] <- map read <$> getArgs
  served <- forM [1 .. clients] $ \client -> do
    closed <- newEmptyMVar
    listener <- forkIO (takeMVar closed)
    labelThread listener ("listener-" ++ show client)
    size <- evaluate (length (concatMap show [client .. client + 30000]))
    when (isClosed client) (putMVar closed ())
    pure (size, closed)
  print (sum (map fst served))
  print . length =<< mapM (isEmptyMVar . snd) served
