-- too-many-caps: twelve busy caps share two cores, so each collection waits for the kernel.
import Control.Concurrent.Async (forConcurrently)
import Control.Exception (evaluate)
import System.Environment (getArgs)

main :: IO ()
main = do
  [numbers] <- map read <$> getArgs
  sizes <- forConcurrently [1 .. 12] $ \part ->
    evaluate (length (concatMap show [part, part + 12 .. numbers :: Int]))
  print (sum sizes)
