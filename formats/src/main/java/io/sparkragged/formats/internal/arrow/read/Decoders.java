package io.sparkragged.formats.internal.arrow.read;

import io.sparkragged.formats.internal.arrow.ipc.StoredTypes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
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
  private final Source source;
  private final ReadSettings settings;

  Decoders(ArrowFile file, ReadSettings settings) {
    this.file = file;
    this.settings = settings;
    source = file.source();
  }

  Decoder create(Node node, DataType declared) {
    DataType type = StoredTypes.underlying(declared);
    Encoding encoding = node.column().encoding();
    if (encoding instanceof Encoding.Nulls) {
      return new ScalarDecoders.NullDecoder(source, node);
    } else if (encoding instanceof Encoding.Indices indices) {
      return new DictionaryDecoder(
          source, node, indices, file.dictionary(indices.dictionary()), part -> create(part, type));
    }
    Decoder decoder;
    if (type instanceof StructType struct) {
      decoder = encoding instanceof Encoding.Structs ? struct(node, struct) : null;
    } else if (type instanceof ArrayType array) {
      decoder = list(node, array);
    } else if (type instanceof MapType map) {
      decoder = node.column().type() instanceof MapType ? map(node, map) : null;
    } else if (type instanceof StringType || type instanceof BinaryType) {
      decoder = bytes(node);
    } else if (type instanceof DecimalType decimal) {
      decoder = decimal(node, decimal);
    } else {
      decoder =
          encoding instanceof Encoding.Times times ? time(node, times, type) : number(node, type);
    }
    if (decoder == null) {
      throw source.refused(
          node.offset(),
          "column '%s' holds %s, which cannot be read as %s"
              .formatted(node.column().path(), node.column().describeType(), type.catalogString()));
    }
    return decoder;
  }

  private Decoder struct(Node node, StructType type) {
    Map<String, List<Node>> byName =
        node.children().stream()
            .collect(Collectors.groupingBy(child -> key(child.column().name())));
    List<Decoder> fields = new ArrayList<>();
    for (StructField field : type.fields()) {
      List<Node> found = byName.getOrDefault(key(field.name()), List.of());
      if (found.size() > 1) {
        throw source.refused(
            node.offset(), found.size() + " columns match the name '" + field.name() + "'");
      }
      Node child = found.isEmpty() ? part(node, new Encoding.Nulls(), node.length()) : found.get(0);
      fields.add(create(child, field.dataType()));
    }
    return new StructDecoder(source, node, fields);
  }

  private String key(String name) {
    return settings.caseSensitive() ? name : name.toLowerCase(Locale.ROOT);
  }

  private @Nullable Decoder list(Node node, ArrayType type) {
    Encoding encoding = node.column().encoding();
    if (encoding instanceof Encoding.Lists lists) {
      Decoder elements = create(node.children().get(0), type.elementType());
      return new RangeDecoder(source, node, true, lists.offsetWidth(), elements);
    } else if (encoding instanceof Encoding.FixedLists lists) {
      Decoder elements = create(node.children().get(0), type.elementType());
      return new RangeDecoder(source, node, false, lists.size(), elements);
    }
    return null;
  }

  private Decoder map(Node node, MapType type) {
    List<Node> pair = node.children().get(0).children();
    Decoder keys = create(pair.get(0), type.keyType());
    Decoder values = create(pair.get(1), type.valueType());
    return new RangeDecoder(source, node, true, Integer.BYTES, keys, values);
  }

  private @Nullable Decoder bytes(Node node) {
    Encoding encoding = node.column().encoding();
    if (encoding instanceof Encoding.Bytes bytes) {
      return new RangeDecoder(source, node, true, bytes.offsetWidth(), lastBuffer(node));
    } else if (encoding instanceof Encoding.FixedBytes bytes) {
      return new RangeDecoder(source, node, false, bytes.size(), lastBuffer(node));
    }
    return encoding instanceof Encoding.Views ? new ScalarDecoders.ViewDecoder(source, node) : null;
  }

  /** Reads a string column's data as if it were a column of bytes. */
  private Decoder lastBuffer(Node node) {
    Buffer data = node.buffers().get(node.buffers().size() - 1);
    Node bytes = part(node, new Encoding.Integers(1, true), data.size(), data, data);
    return create(bytes, DataTypes.ByteType);
  }

  private @Nullable Decoder decimal(Node node, DecimalType type) {
    Encoding encoding = node.column().encoding();
    if (encoding instanceof Encoding.Decimals from) {
      return new ScalarDecoders.DecimalDecoder(
          source, node, from.width(), true, from.scale(), type);
    } else if (encoding instanceof Encoding.Integers from) {
      return new ScalarDecoders.DecimalDecoder(source, node, from.width(), from.signed(), 0, type);
    }
    return null;
  }

  private @Nullable Decoder time(Node node, Encoding.Times from, DataType type) {
    DataType stored = Objects.requireNonNull(node.column().type());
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
        IntegerDecoder.Unit.between(from.nanosPerUnit(), nanos, settings.truncateTimes());
    return new IntegerDecoder(source, node, from.width(), true, type, unit);
  }

  private @Nullable Decoder number(Node node, DataType type) {
    Encoding encoding = node.column().encoding();
    if (encoding instanceof Encoding.Booleans && type instanceof BooleanType) {
      return new ScalarDecoders.BooleanDecoder(source, node);
    } else if (encoding instanceof Encoding.Integers from
        && from.width() <= Long.BYTES
        && (INTEGERS.contains(type) || sameKind(node.column().type(), type))) {
      return new IntegerDecoder(
          source, node, from.width(), from.signed(), type, IntegerDecoder.Unit.SAME);
    } else if (encoding instanceof Encoding.Floats from
        && (type instanceof FloatType || type instanceof DoubleType)
        && from.width() <= type.defaultSize()) {
      return new ScalarDecoders.FloatDecoder(source, node, from.width(), type.defaultSize());
    }
    return null;
  }

  /** Intervals of one kind differ only in the fields that they show. */
  private static boolean sameKind(@Nullable DataType stored, DataType type) {
    return type.getClass().isInstance(stored);
  }

  /**
   * Returns a node without NULL marks for something within another, which the file does not list.
   */
  private static Node part(Node node, Encoding encoding, long length, Buffer... buffers) {
    FileColumn column = new FileColumn("", node.column().path(), encoding, null, List.of());
    return new Node(
        column, node.offset(), length, false, node.inDictionary(), List.of(buffers), List.of());
  }
}
