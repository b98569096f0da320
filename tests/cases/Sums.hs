{-# LANGUAGE CPP #-}
-- sparks-too-fine: divide and conquer with no cut-off makes a spark of every addition.
import Control.Parallel (par, pseq)
import Data.List (foldl')
import System.Environment (getArgs)

cutOff :: Int
#ifdef FIXED
cutOff = 100000
#else
cutOff = 1
#endif

total :: Int -> Int -> Int
total from to
  | to - from <= cutOff = foldl' (\s n -> s + n * n `mod` 1009) 0 [from .. to - 1]
  | otherwise = left `par` right `pseq` left + right
  where
    middle = (from + to) `div` 2
    left = total from middle
    right = total middle to

main :: IO ()
main = do
  [n] <- map read <$> getArgs
  print (total 0 n)
