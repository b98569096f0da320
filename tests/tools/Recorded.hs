-- | For the tests of record: it exits with its first argument, or waits to be stopped.
module Main (main) where

import Control.Concurrent (threadDelay)
import Control.Monad (forever)
import Debug.Trace (traceMarkerIO)
import System.Environment (getArgs)
import System.Exit (ExitCode (..), exitWith)
import System.IO (hFlush, stdout)

main :: IO ()
main = do
  args <- getArgs
  traceMarkerIO "begun"
  print args >> hFlush stdout
  case args of
    "wait" : _ -> forever (threadDelay 100000)
    code : _ | code /= "0" -> exitWith (ExitFailure (read code))
    _ -> pure ()
