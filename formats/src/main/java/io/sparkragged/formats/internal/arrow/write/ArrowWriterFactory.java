package io.sparkragged.formats.internal.arrow.write;

import io.sparkragged.bridge.internal.Settings;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.formats.internal.Options;
import io.sparkragged.formats.internal.arrow.ipc.Codec;
import io.sparkragged.formats.internal.arrow.ipc.StoredTypes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Checks the options of a write on the driver, and makes a writer for each file. */
public final class ArrowWriterFactory extends OutputWriterFactory {
  private static final long serialVersionUID = 1L;

  private static final String COMPRESSION = "compression";
  private static final String BATCH_ROWS = "batchRows";
  private static final String FIXED_SIZE = "fixedSize.";

  private final @Nullable Codec codec;
  private final int batchRows;

  /** For some columns, the length of their lists at each depth. */
  private final Map<String, List<Integer>> shapes = new HashMap<>();

  public ArrowWriterFactory(Options options, StructType schema) {
    codec =
        switch (options.get(COMPRESSION, "none").toLowerCase(Locale.ROOT)) {
          case "none", "uncompressed" -> null;
          case "lz4" -> Codec.LZ4;
          case "zstd" -> Codec.ZSTD;
          default -> throw options.invalid(COMPRESSION, "none, lz4 or zstd");
        };
    batchRows = positive(options.get(BATCH_ROWS, "65536"));
    if (batchRows == 0) {
      throw options.invalid(BATCH_ROWS, "a positive whole number");
    }
    for (String option : options.startingWith(FIXED_SIZE)) {
      StructField column = column(option, schema);
      shapes.put(column.name(), shape(options, option, column.dataType()));
    }
  }

  @Override
  public String getFileExtension(TaskAttemptContext context) {
    return ".arrow";
  }

  @Override
  public OutputWriter newInstance(String path, StructType schema, TaskAttemptContext context) {
    try {
      return new ArrowOutputWriter(
          path, schema, shapes, codec, batchRows, context.getConfiguration());
    } catch (IOException e) {
      throw Scala.<RuntimeException>throwUnchecked(e);
    }
  }

  private static StructField column(String option, StructType schema) {
    String name = option.substring(FIXED_SIZE.length());
    List<StructField> found =
        Arrays.stream(schema.fields())
            .filter(field -> field.name().equalsIgnoreCase(name))
            .toList();
    if (found.size() != 1) {
      throw new IllegalArgumentException(
          "ragged-arrow: the option %s must name one of the columns %s"
              .formatted(option, List.of(schema.fieldNames())));
    }
    return found.get(0);
  }

  private static List<Integer> shape(Options options, String option, DataType columnType) {
    List<Integer> shape = new ArrayList<>();
    DataType type = columnType;
    long elements = 1;
    for (String text : options.get(option, "").split("x", -1)) {
      if (!(StoredTypes.underlying(type) instanceof ArrayType array)) {
        throw options.invalid(
            option, "at most one length for each array in " + columnType.catalogString());
      }
      int length = positive(text.strip());
      elements *= length;
      if (length == 0) {
        throw options.invalid(option, "a positive length such as 50, or several such as 50x8");
      } else if (elements > Settings.maxRowElements()) {
        throw options.invalid(
            option, "within " + Settings.MAX_ROW_ELEMENTS + ", " + Settings.maxRowElements());
      }
      shape.add(length);
      type = array.elementType();
    }
    return shape;
  }

  /** Returns 0 for any other text. */
  private static int positive(String text) {
    return text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
  }
}
