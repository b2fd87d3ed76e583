import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.spark.SparkConf;
import org.apache.spark.io.LZ4CompressionCodec;

/** Spark's default codec, with the event "read shuffle". */
public final class PausingCodec extends LZ4CompressionCodec {
  public PausingCodec(SparkConf settings) {
    super(settings);
  }

  @Override
  public InputStream compressedInputStream(InputStream compressed) {
    InputStream plain = super.compressedInputStream(compressed);
    if (!Pause.stack().contains("ShuffleBlockFetcherIterator")) {
      return plain;
    }
    return new FilterInputStream(plain) {
      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        int count = in.read(bytes, offset, length);
        Pause.moved("read shuffle", count);
        return count;
      }
    };
  }
}
