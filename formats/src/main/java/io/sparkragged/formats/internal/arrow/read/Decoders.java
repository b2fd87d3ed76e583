package io.sparkragged.formats.internal.arrow.read;

import io.sparkragged.formats.internal.ExactNumbers;
import io.sparkragged.formats.internal.arrow.ipc.StoredTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Picks the decoder that reads a file's column as the type that the query wants. */
final class Decoders {
  private static final long NANOS_PER_MICROSECOND = 1000;
  private static final Set<DataType> INTEGERS =
      Set.of(DataTypes.ByteType, DataTypes.ShortType, DataTypes.IntegerType, DataTypes.LongType);
  private static final Set<DataType> TIMESTAMPS =
      Set.of(DataTypes.TimestampType, DataTypes.TimestampNTZType);

  private final ArrowFile file;
  private final FileInput source;
  private final ReadSettings settings;

  Decoders(ArrowFile file, ReadSettings settings) {
    this.file = file;
    this.settings = settings;
    source = file.source();
  }

  Decoder create(ColumnData node, DataType declared) {
    DataType type = StoredTypes.underlying(declared);
    ColumnLayout layout = node.column().layout();
    if (layout instanceof ColumnLayout.Nulls) {
      return new ScalarDecoders.NullDecoder(source, node);
    } else if (layout instanceof ColumnLayout.Unsupported unsupported) {
      throw source.refused(
          node.offset(),
          "column '%s' holds Arrow's %s, which Spark lacks; leave it out of the query or of the schema, or convert it"
              .formatted(node.column().path(), unsupported.name()));
    } else if (layout instanceof ColumnLayout.Indices indices) {
      return new DictionaryDecoder(
          source, node, indices, file.dictionary(indices.dictionary()), part -> create(part, type));
    }
    Decoder decoder;
    if (type instanceof StructType struct) {
      decoder = layout instanceof ColumnLayout.Structs ? struct(node, struct) : null;
    } else if (type instanceof ArrayType array) {
      decoder = list(node, array);
    } else if (type instanceof MapType map) {
      decoder = node.column().type() instanceof MapType ? map(node, map) : null;
    } else if (type instanceof StringType || type instanceof BinaryType) {
      decoder = bytes(node);
    } else {
      decoder =
          layout instanceof ColumnLayout.Times times ? time(node, times, type) : number(node, type);
    }
    if (decoder == null) {
      throw source.refused(
          node.offset(),
          "column '%s' holds %s, which cannot be read as %s"
              .formatted(
                  node.column().path(),
                  node.column().type().catalogString(),
                  type.catalogString()));
    }
    return decoder;
  }

  private Decoder struct(ColumnData node, StructType type) {
    Map<String, List<ColumnData>> byName =
        node.children().stream()
            .collect(Collectors.groupingBy(child -> key(child.column().name())));
    List<Decoder> fields = new ArrayList<>();
    for (StructField field : type.fields()) {
      Optional<ColumnData> time =
          settings
              .nanoseconds()
              .timeOf(field.name())
              .flatMap(name -> byName.getOrDefault(key(name), List.of()).stream().findFirst())
              .filter(child -> child.column().isNanosecondTimestamp());
      if (time.isPresent()) {
        fields.add(new ScalarDecoders.RemainderDecoder(source, time.get()));
        continue;
      }
      List<ColumnData> found = byName.getOrDefault(key(field.name()), List.of());
      if (found.size() > 1) {
        throw source.refused(
            node.offset(),
            found.size()
                + " columns match the name '"
                + field.name()
                + "'; rename or leave them out");
      }
      ColumnData child =
          found.isEmpty() ? part(node, new ColumnLayout.Nulls(), node.length()) : found.get(0);
      fields.add(create(child, field.dataType()));
    }
    return new StructDecoder(source, node, fields);
  }

  private String key(String name) {
    return settings.caseSensitive() ? name : name.toLowerCase(Locale.ROOT);
  }

  private @Nullable Decoder list(ColumnData node, ArrayType type) {
    ColumnLayout layout = node.column().layout();
    if (layout instanceof ColumnLayout.Lists lists) {
      Decoder elements = create(node.children().get(0), type.elementType());
      return new RangeDecoder(source, node, true, lists.offsetWidth(), elements);
    } else if (layout instanceof ColumnLayout.FixedLists lists) {
      Decoder elements = create(node.children().get(0), type.elementType());
      return new RangeDecoder(source, node, false, lists.size(), elements);
    }
    return null;
  }

  private Decoder map(ColumnData node, MapType type) {
    List<ColumnData> pair = node.children().get(0).children();
    Decoder keys = create(pair.get(0), type.keyType());
    Decoder values = create(pair.get(1), type.valueType());
    return new RangeDecoder(source, node, true, Integer.BYTES, keys, values);
  }

  private @Nullable Decoder bytes(ColumnData node) {
    ColumnLayout layout = node.column().layout();
    if (layout instanceof ColumnLayout.Bytes bytes) {
      return new RangeDecoder(source, node, true, bytes.offsetWidth(), lastBuffer(node));
    } else if (layout instanceof ColumnLayout.FixedBytes bytes) {
      return new RangeDecoder(source, node, false, bytes.size(), lastBuffer(node));
    }
    return layout instanceof ColumnLayout.Views
        ? new ScalarDecoders.ViewDecoder(source, node)
        : null;
  }

  /** Reads a string column's data as if it were a column of bytes. */
  private Decoder lastBuffer(ColumnData node) {
    BodyBuffer data = node.buffers().get(node.buffers().size() - 1);
    ColumnData bytes = part(node, new ColumnLayout.Integers(1, true), data.size(), data, data);
    return create(bytes, DataTypes.ByteType);
  }

  private @Nullable Decoder time(ColumnData node, ColumnLayout.Times from, DataType type) {
    DataType stored = node.column().type();
    long nanos;
    if (type instanceof LongType) {
      nanos = from.nanosPerUnit();
    } else if (sameKind(stored, type)
        || (TIMESTAMPS.contains(stored) && TIMESTAMPS.contains(type))) {
      nanos = type instanceof DateType ? SchemaParser.NANOS_PER_DAY : NANOS_PER_MICROSECOND;
    } else {
      return null;
    }
    IntegerDecoder.Unit unit =
        IntegerDecoder.Unit.between(from.nanosPerUnit(), nanos, settings.nanoseconds());
    return new IntegerDecoder(source, node, from.width(), true, type, unit);
  }

  private @Nullable Decoder number(ColumnData node, DataType type) {
    ColumnLayout layout = node.column().layout();
    if (layout instanceof ColumnLayout.Booleans && type instanceof BooleanType) {
      return new ScalarDecoders.BooleanDecoder(source, node);
    } else if (layout instanceof ColumnLayout.Integers from
        && from.width() <= Long.BYTES
        && !(type instanceof DecimalType)
        && (INTEGERS.contains(type) || sameKind(node.column().type(), type))) {
      return new IntegerDecoder(
          source, node, from.width(), from.signed(), type, IntegerDecoder.Unit.SAME);
    } else if (layout instanceof ColumnLayout.Floats from
        && (type instanceof FloatType || type instanceof DoubleType)
        && from.width() <= type.defaultSize()) {
      return new ScalarDecoders.FloatDecoder(source, node, from.width(), type.defaultSize());
    } else if (!ExactNumbers.converts(node.column().type(), type)) {
      return null;
    } else if (layout instanceof ColumnLayout.Decimals from) {
      return new ScalarDecoders.NumberDecoder(source, node, from.width(), type);
    } else if (layout instanceof ColumnLayout.Integers from) {
      return new ScalarDecoders.NumberDecoder(source, node, from.width(), type);
    }
    return layout instanceof ColumnLayout.Floats from
        ? new ScalarDecoders.NumberDecoder(source, node, from.width(), type)
        : null;
  }

  /** Compares classes, because intervals with different fields are stored the same way. */
  private static boolean sameKind(DataType stored, DataType type) {
    return type.getClass().isInstance(stored);
  }

  /** Makes a child that the file does not list, such as a string's bytes or a missing field. */
  private static ColumnData part(
      ColumnData node, ColumnLayout layout, long length, BodyBuffer... buffers) {
    FileColumn column =
        new FileColumn("", node.column().path(), layout, DataTypes.NullType, List.of());
    return new ColumnData(
        column, node.offset(), length, false, node.inDictionary(), List.of(buffers), List.of());
  }
}
