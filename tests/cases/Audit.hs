{-# LANGUAGE CPP #-}
-- heap-growth: a server keeps every reply, though it only ever reads the last few.
import Control.DeepSeq (force)
import Control.Exception (evaluate)
import Control.Monad (forM_)
import Data.IORef
import System.Environment (getArgs)

main :: IO ()
main = do
  [requests] <- map read <$> getArgs
  history <- newIORef []
  forM_ [1 .. requests :: Int] $ \request -> do
    reply <- evaluate (force (show (length (concatMap show [request .. request + 300]))))
#ifdef FIXED
    modifyIORef' history (force . take 5 . (reply :))
#else
    modifyIORef' history (reply :)
#endif
  readIORef history >>= print . take 5
