-- small-nursery: each page is sorted as a list, which outlives a 1 MB allocation area.
import Data.List (group, sort)
import System.Environment (getArgs)

classes :: Int -> Int
classes page = length (group (sort [sort (show (w * w + page)) | w <- [1 .. 15000]]))

main :: IO ()
main = do
  [pages] <- map read <$> getArgs
  print (sum (map classes [1 .. pages]))
