{-# LANGUAGE CPP #-}
-- load-imbalance: in every round, one of two new threads gets all the long rows of a triangle.
import Control.Concurrent.Async (forConcurrently)
import Control.Exception (evaluate)
import Control.Monad (forM)
import System.Environment (getArgs)

row :: Int -> Int -> Int
row seed n = length (concatMap show [seed .. seed + n * n `div` 40])

halves :: [[Int]]
#ifdef FIXED
halves = [[1, 3 .. 600], [2, 4 .. 600]]
#else
halves = [[1 .. 300], [301 .. 600]]
#endif

main :: IO ()
main = do
  [rounds] <- map read <$> getArgs
  sizes <- forM [1 .. rounds] $ \seed -> forConcurrently halves (evaluate . sum . map (row seed))
  print (sum (concat sizes))
