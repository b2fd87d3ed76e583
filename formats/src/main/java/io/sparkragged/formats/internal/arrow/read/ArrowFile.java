package io.sparkragged.formats.internal.arrow.read;

import io.sparkragged.formats.internal.arrow.read.Frames.Frame;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.arrow.flatbuf.DictionaryBatch;
import org.apache.arrow.flatbuf.MessageHeader;
import org.apache.arrow.flatbuf.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The schema, record batches and dictionaries of a file in Arrow's IPC file or stream format. */
public final class ArrowFile implements Closeable {
  private final Source source;
  private final Frames frames;
  private final Map<Long, FileColumn> dictionaryValues = new HashMap<>();
  private final Map<Long, List<Node>> dictionaries = new HashMap<>();
  private List<FileColumn> columns = List.of();

  private ArrowFile(Source source) {
    this.source = source;
    frames = new Frames(source);
  }

  public static ArrowFile open(Path path, Configuration hadoop) {
    ArrowFile file = new ArrowFile(new Source(path, hadoop));
    boolean opened = false;
    try {
      file.readSchema();
      opened = true;
      return file;
    } finally {
      if (!opened) {
        file.close();
      }
    }
  }

  public StructType schema() {
    for (FileColumn column : columns) {
      if (column.type() == null) {
        throw source.refused(
            frames.schemaOffset(),
            "column '%s' uses %s, which Spark lacks; give a schema without that column"
                .formatted(column.path(), column.describeType()));
      }
    }
    return Objects.requireNonNull(SchemaParser.struct(columns));
  }

  Source source() {
    return source;
  }

  /** Returns the parts of a dictionary, as it stands for the batch that was returned last. */
  List<Node> dictionary(long id) {
    return dictionaries.getOrDefault(id, List.of());
  }

  /** Returns the next record batch that starts in a range of the file, or null if none is left. */
  @Nullable Node nextBatch(long start, long end) {
    while (true) {
      Frame frame = frames.next(start, end);
      if (frame == null) {
        return null;
      }
      try {
        byte type = frame.message().headerType();
        if (type == MessageHeader.DictionaryBatch) {
          addDictionary(frame);
        } else if (type != MessageHeader.RecordBatch) {
          throw source.corrupt(frame.offset(), "a message of type " + type + " is not a batch");
        } else if (frame.offset() >= start) {
          return new BatchParser(source, frame, false).parse(columns);
        }
      } catch (RuntimeException e) {
        throw source.inMetadata(frame.offset(), e);
      }
    }
  }

  @Override
  public void close() {
    source.close();
  }

  private void readSchema() {
    try {
      Schema schema = frames.readSchema();
      columns = SchemaParser.parse(schema, source, frames.schemaOffset());
    } catch (RuntimeException e) {
      throw source.inMetadata(frames.schemaOffset(), e);
    }
    columns.forEach(this::findDictionaries);
  }

  private void findDictionaries(FileColumn column) {
    if (column.encoding() instanceof Encoding.Indices indices) {
      dictionaryValues.putIfAbsent(indices.dictionary(), column.children().get(0));
    }
    column.children().forEach(this::findDictionaries);
  }

  private void addDictionary(Frame frame) {
    DictionaryBatch batch = (DictionaryBatch) frame.message().header(new DictionaryBatch());
    FileColumn values = dictionaryValues.get(batch.id());
    if (values == null) {
      throw source.corrupt(frame.offset(), "no column uses dictionary " + batch.id());
    }
    List<Node> parts = dictionaries.computeIfAbsent(batch.id(), id -> new ArrayList<>());
    if (!batch.isDelta()) {
      if (!frames.isStream() && !parts.isEmpty()) {
        throw source.corrupt(frame.offset(), "only a stream may replace a dictionary");
      }
      parts.clear();
    }
    parts.add(new BatchParser(source, frame, true).parse(List.of(values)).children().get(0));
  }
}
