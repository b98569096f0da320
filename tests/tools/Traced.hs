-- Does the same at each run, given +RTS -V0, and stops its threads for many reasons.
import Control.Concurrent
import Control.Monad
import Debug.Trace
import GHC.Conc
import System.Mem

main :: IO ()
main = do
  myThreadId >>= (`labelThread` "main")
  done <- newEmptyMVar
  gate <- newTVarIO False
  waiter <- forkIO $ atomically (readTVar gate >>= \open -> unless open retry) >> putMVar done ()
  labelThread waiter "waiter"
  _ <- forkIO $ readMVar done
  yield
  traceEventIO "a message"
  traceMarkerIO "a marker"
  print (foldr (+) 0 [1 .. 20000 :: Integer])
  atomically (writeTVar gate True)
  takeMVar done
  performGC
