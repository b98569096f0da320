-- long-gc-pause: a large table that keeps changing is copied whole by each major collection.
import Control.Exception (evaluate)
import Control.Monad (foldM)
import qualified Data.IntMap.Strict as IntMap
import System.Environment (getArgs)

main :: IO ()
main = do
  [size, updates] <- map read <$> getArgs
  let update table n = do
        cost <- evaluate (length (concatMap show [n .. n + 8]))
        evaluate (IntMap.insert (n `mod` size) (toInteger (n + cost)) table)
  table <- foldM update IntMap.empty [1 .. updates]
  print (sum table)
