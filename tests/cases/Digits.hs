-- parallel-gc-imbalance: a job on one thread wakes a collector thread on every cap, for nothing.
import System.Environment (getArgs)

main :: IO ()
main = do
  [numbers] <- map read <$> getArgs
  print (length (filter (== '7') (concatMap show [1 .. numbers :: Int])))
