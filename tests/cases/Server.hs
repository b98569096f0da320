-- healthy: a thousand connections stay open, while the main thread works and a logger keeps up.
import Control.Concurrent
import Control.Exception (evaluate)
import Control.Monad (forM_, forever, replicateM, replicateM_)
import System.Environment (getArgs)

main :: IO ()
main = do
  [jobs] <- map read <$> getArgs
  replicateM_ 1000 (forkIO (threadDelay 60000000))
  _ <- forkIO (forever (threadDelay 20000 >> evaluate (length (show [1 .. 2000 :: Int]))))
  results <- newChan
  done <- newEmptyMVar
  _ <- forkIO (replicateM jobs (readChan results) >>= putMVar done . sum)
  forM_ [1 .. jobs] $ \job ->
    evaluate (length (concatMap show [job .. job + 60000])) >>= writeChan results
  takeMVar done >>= print
