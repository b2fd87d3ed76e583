package io.sparkragged.formats.internal;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.util.Objects;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.hdfs.BlockMissingException;
import org.apache.hadoop.security.AccessControlException;

/** Local files under {@code faulty:}. Reading in a folder {@code bad} fails as a setting says. */
public final class FaultyFileSystem extends RawLocalFileSystem {
  static final String FAULT = "fs.faulty.fault";

  @Override
  public URI getUri() {
    return URI.create("faulty:///");
  }

  @Override
  @SuppressWarnings("InputStreamSlowMultibyteRead") // The first byte fails.
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    if (!path.getParent().getName().equals("bad")) {
      return super.open(path, bufferSize);
    }
    String fault = Objects.requireNonNull(getConf().get(FAULT));
    return new FSDataInputStream(
        new FSInputStream() {
          @Override
          public int read() throws IOException {
            String message = "the fault " + fault;
            throw switch (fault) {
              case "block" -> new BlockMissingException(path.toString(), message, 0);
              case "permission" -> new AccessControlException(message);
              case "missing" -> new FileNotFoundException(message);
              case "checksum" -> new ChecksumException(message, 0);
              default -> new IOException(message);
            };
          }

          @Override
          public void seek(long position) {}

          @Override
          public long getPos() {
            return 0;
          }

          @Override
          public boolean seekToNewSource(long position) {
            return false;
          }
        });
  }
}
