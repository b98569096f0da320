{-# LANGUAGE MagicHash, UnboxedTuples #-}
-- What GHC's runtime takes to post a 16-byte message, in nanoseconds.
-- usage: Post EVENTS +RTS -l -ol/dev/null
import Control.Monad (replicateM_)
import GHC.Clock (getMonotonicTimeNSec)
import GHC.Exts (traceEvent#)
import GHC.IO (IO (..))
import System.Environment (getArgs)

main :: IO ()
main = do
  [count] <- map read <$> getArgs
  start <- getMonotonicTimeNSec
  replicateM_ count (IO (\world -> (# traceEvent# "0123456789abcdef"# world, () #)))
  end <- getMonotonicTimeNSec
  print (fromIntegral (end - start) / fromIntegral count :: Double)
