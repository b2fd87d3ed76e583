import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** The local file system, with the events "read NAME", "wrote NAME" and "renamed NAME to NAME". */
public final class PausingFileSystem extends LocalFileSystem {
  public PausingFileSystem() {
    super(new Raw());
  }

  @Override
  public boolean rename(Path from, Path to) throws IOException {
    boolean renamed = super.rename(from, to);
    Pause.reached("renamed " + from.getName() + " to " + to.getName());
    return renamed;
  }

  private static final class Raw extends RawLocalFileSystem {
    @Override
    public FSDataInputStream open(Path file, int bufferSize) throws IOException {
      return new FSDataInputStream(new Reading(super.open(file, bufferSize), file));
    }

    @Override
    protected OutputStream createOutputStreamWithMode(Path file, boolean append, FsPermission mode)
        throws IOException {
      return new FilterOutputStream(super.createOutputStreamWithMode(file, append, mode)) {
        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
          out.write(bytes, offset, length);
          Pause.moved("wrote " + file.getName(), length);
        }
      };
    }
  }

  private static final class Reading extends FSInputStream {
    private final FSDataInputStream in;
    private final String event;

    Reading(FSDataInputStream in, Path file) {
      this.in = in;
      this.event = "read " + file.getName();
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count = in.read(bytes, offset, length);
      Pause.moved(event, count);
      return count;
    }

    @Override
    public int read() throws IOException {
      return in.read();
    }

    @Override
    public void seek(long position) throws IOException {
      in.seek(position);
    }

    @Override
    public long getPos() throws IOException {
      return in.getPos();
    }

    @Override
    public boolean seekToNewSource(long position) {
      return false;
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
