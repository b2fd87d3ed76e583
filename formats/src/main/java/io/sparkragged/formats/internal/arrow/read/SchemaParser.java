package io.sparkragged.formats.internal.arrow.read;

import com.google.flatbuffers.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.DictionaryEncoding;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Endianness;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FixedSizeBinary;
import org.apache.arrow.flatbuf.FixedSizeList;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.Interval;
import org.apache.arrow.flatbuf.IntervalUnit;
import org.apache.arrow.flatbuf.Schema;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;
import org.apache.arrow.flatbuf.Union;
import org.apache.arrow.flatbuf.UnionMode;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Turns a file's schema into columns. Arrow's own conversion trusts the file, and knows only the
 * types of the release that Spark ships.
 */
final class SchemaParser {
  static final long NANOS_PER_DAY = 86_400_000_000_000L;

  // Arrow 12 has no names for these types.
  private static final byte RUN_END_ENCODED = 22;
  private static final byte BINARY_VIEW = 23;
  private static final byte STRING_VIEW = 24;
  private static final byte LIST_VIEW = 25;
  private static final byte LARGE_LIST_VIEW = 26;

  private static final int MAX_DEPTH = 64;
  private static final int MAX_DECIMAL_DIGITS = 76;
  private static final long[] NANOS_PER_UNIT = {1_000_000_000, 1_000_000, 1_000, 1};

  private final FileInput source;
  private final long offset;

  /**
   * Limits the parsed size. Fields can share a child, so a few bytes can describe a huge schema.
   */
  private long budget;

  private record Typed(ColumnLayout layout, DataType type) {}

  private SchemaParser(FileInput source, long offset, long budget) {
    this.source = source;
    this.offset = offset;
    this.budget = budget;
  }

  static List<FileColumn> parse(Schema schema, FileInput source, long offset) {
    if (schema.endianness() != Endianness.Little) {
      throw source.refused(
          offset, "the file is big-endian; read it with pyarrow and write it again");
    }
    SchemaParser parser = new SchemaParser(source, offset, 64L * schema.getByteBuffer().limit());
    List<FileColumn> columns = new ArrayList<>();
    for (int i = 0; i < schema.fieldsLength(); i++) {
      columns.add(parser.column(schema.fields(i), "", true, 0));
    }
    return columns;
  }

  /** A repeated name appears once, so that only a query that uses it is refused. */
  static StructType struct(List<FileColumn> columns) {
    Set<String> names = new HashSet<>();
    return new StructType(
        columns.stream()
            .filter(column -> names.add(column.name()))
            .map(column -> DataTypes.createStructField(column.name(), column.type(), true))
            .toArray(StructField[]::new));
  }

  private FileColumn column(Field field, String parent, boolean named, int depth) {
    String name = Objects.requireNonNullElse(field.name(), "");
    String path = depth == 0 ? name : named ? parent + "." + name : parent;
    budget -= 256L + name.length() + path.length();
    check(budget >= 0, "more fields than it has room for");
    if (depth > MAX_DEPTH) {
      throw source.refused(offset, "the schema is nested more than " + MAX_DEPTH + " deep");
    }
    List<FileColumn> children = new ArrayList<>();
    for (int i = 0; i < field.childrenLength(); i++) {
      children.add(column(field.children(i), path, field.typeType() == Type.Struct_, depth + 1));
    }
    Typed typed = children.isEmpty() && !isNested(field) ? scalar(field) : nested(field, children);
    FileColumn values = new FileColumn(name, path, typed.layout(), typed.type(), children);
    DictionaryEncoding dictionary = field.dictionary();
    if (dictionary == null) {
      return values;
    }
    Int index = dictionary.indexType();
    ColumnLayout indices =
        index == null
            ? new ColumnLayout.Indices(Integer.BYTES, true, dictionary.id())
            : new ColumnLayout.Indices(
                width(index.bitWidth(), 8, 64), index.isSigned(), dictionary.id());
    return new FileColumn(name, path, indices, typed.type(), List.of(values));
  }

  private static boolean isNested(Field field) {
    return field.typeType() == Type.Struct_ || field.typeType() == Type.Union;
  }

  private Typed scalar(Field field) {
    return switch (field.typeType()) {
      case Type.Null -> new Typed(new ColumnLayout.Nulls(), DataTypes.NullType);
      case Type.Bool -> new Typed(new ColumnLayout.Booleans(), DataTypes.BooleanType);
      case Type.Int -> integers(details(field, new Int()));
      case Type.FloatingPoint -> {
        int width = width(16 << details(field, new FloatingPoint()).precision(), 16, 64);
        yield new Typed(
            new ColumnLayout.Floats(width),
            width == Double.BYTES ? DataTypes.DoubleType : DataTypes.FloatType);
      }
      case Type.Decimal -> decimals(details(field, new Decimal()));
      case Type.Utf8 -> new Typed(new ColumnLayout.Bytes(Integer.BYTES), DataTypes.StringType);
      case Type.Binary -> new Typed(new ColumnLayout.Bytes(Integer.BYTES), DataTypes.BinaryType);
      case Type.LargeUtf8 -> new Typed(new ColumnLayout.Bytes(Long.BYTES), DataTypes.StringType);
      case Type.LargeBinary -> new Typed(new ColumnLayout.Bytes(Long.BYTES), DataTypes.BinaryType);
      case STRING_VIEW -> new Typed(new ColumnLayout.Views(), DataTypes.StringType);
      case BINARY_VIEW -> new Typed(new ColumnLayout.Views(), DataTypes.BinaryType);
      case Type.FixedSizeBinary -> {
        int size = size(details(field, new FixedSizeBinary()).byteWidth());
        yield new Typed(new ColumnLayout.FixedBytes(size), DataTypes.BinaryType);
      }
      case Type.Date ->
          details(field, new Date()).unit() == DateUnit.DAY
              ? new Typed(new ColumnLayout.Times(Integer.BYTES, NANOS_PER_DAY), DataTypes.DateType)
              : new Typed(new ColumnLayout.Times(Long.BYTES, 1_000_000), DataTypes.DateType);
      case Type.Timestamp -> {
        Timestamp timestamp = details(field, new Timestamp());
        boolean zoned = !Objects.requireNonNullElse(timestamp.timezone(), "").isEmpty();
        yield times(
            Long.BYTES,
            timestamp.unit(),
            zoned ? DataTypes.TimestampType : DataTypes.TimestampNTZType);
      }
      case Type.Duration ->
          times(
              Long.BYTES,
              details(field, new Duration()).unit(),
              DataTypes.createDayTimeIntervalType());
      case Type.Time -> {
        Time time = details(field, new Time());
        yield times(
            width(time.bitWidth(), 32, 64), time.unit(), DataTypes.createDayTimeIntervalType());
      }
      case Type.Interval ->
          details(field, new Interval()).unit() == IntervalUnit.YEAR_MONTH
              ? new Typed(
                  new ColumnLayout.Integers(Integer.BYTES, true),
                  DataTypes.createYearMonthIntervalType())
              : unsupported("interval with days", 2);
      default -> throw invalid("the unknown type " + field.typeType() + " for a plain value");
    };
  }

  private Typed nested(Field field, List<FileColumn> children) {
    return switch (field.typeType()) {
      case Type.Struct_ -> new Typed(new ColumnLayout.Structs(), struct(children));
      case Type.List -> list(new ColumnLayout.Lists(Integer.BYTES), children);
      case Type.LargeList -> list(new ColumnLayout.Lists(Long.BYTES), children);
      case Type.FixedSizeList ->
          list(
              new ColumnLayout.FixedLists(size(details(field, new FixedSizeList()).listSize())),
              children);
      case Type.Map -> map(children);
      case Type.Union ->
          unsupported(
              ColumnLayout.Unsupported.UNION,
              details(field, new Union()).mode() == UnionMode.Dense ? 2 : 1);
      case RUN_END_ENCODED -> unsupported("run-end encoding", 0);
      case LIST_VIEW, LARGE_LIST_VIEW -> unsupported("list view", 3);
      default -> throw invalid("the unknown type " + field.typeType() + " for a nested value");
    };
  }

  /** An unsigned integer gets the next wider type, as in Spark's Parquet reader. */
  private Typed integers(Int type) {
    int width = width(type.bitWidth(), 8, 128);
    return new Typed(
        new ColumnLayout.Integers(width, type.isSigned()),
        switch (type.isSigned() ? width : 2 * width) {
          case 1 -> DataTypes.ByteType;
          case 2 -> DataTypes.ShortType;
          case 4 -> DataTypes.IntegerType;
          case 8 -> DataTypes.LongType;
          default ->
              DataTypes.createDecimalType(
                  width == Long.BYTES ? 20 : DecimalType.MAX_PRECISION(), 0);
        });
  }

  /** Where Spark's decimals are narrower than the file's, each value is checked as it is read. */
  private Typed decimals(Decimal type) {
    check(
        type.precision() > 0
            && Math.max(type.precision(), Math.abs((long) type.scale())) <= MAX_DECIMAL_DIGITS,
        "a decimal(" + type.precision() + "," + type.scale() + ")");
    int scale = Math.min(Math.max(type.scale(), 0), DecimalType.MAX_PRECISION());
    int whole = Math.max(type.precision() - type.scale(), 0);
    return new Typed(
        new ColumnLayout.Decimals(width(type.bitWidth(), 32, 256), type.scale()),
        DataTypes.createDecimalType(Math.min(whole + scale, DecimalType.MAX_PRECISION()), scale));
  }

  private Typed times(int width, short unit, DataType type) {
    check(unit >= 0 && unit < NANOS_PER_UNIT.length, "the unknown time unit " + unit);
    return new Typed(new ColumnLayout.Times(width, NANOS_PER_UNIT[unit]), type);
  }

  private Typed list(ColumnLayout layout, List<FileColumn> children) {
    check(children.size() == 1, "a list with " + children.size() + " element types");
    return new Typed(layout, DataTypes.createArrayType(children.get(0).type()));
  }

  private Typed map(List<FileColumn> children) {
    FileColumn entries = children.get(0);
    check(
        children.size() == 1
            && entries.layout() instanceof ColumnLayout.Structs
            && entries.children().size() == 2,
        "a map whose entries are not pairs");
    DataType key = entries.children().get(0).type();
    DataType value = entries.children().get(1).type();
    return new Typed(new ColumnLayout.Lists(Integer.BYTES), DataTypes.createMapType(key, value));
  }

  /** The column stays in the schema under a stand-in type, and is refused when it is read. */
  private static Typed unsupported(String name, int buffers) {
    return new Typed(new ColumnLayout.Unsupported(name, buffers), DataTypes.BinaryType);
  }

  private <T extends Table> T details(Field field, T table) {
    check(field.type(table) != null, "a type without its details");
    return table;
  }

  private int width(int bits, int least, int most) {
    check(bits >= least && bits <= most && Integer.bitCount(bits) == 1, bits + "-bit values");
    return bits / Byte.SIZE;
  }

  private int size(int size) {
    check(size >= 0, "a fixed size of " + size);
    return size;
  }

  private void check(boolean condition, String problem) {
    if (!condition) {
      throw invalid(problem);
    }
  }

  private ArrowFileException invalid(String what) {
    return source.corrupt(offset, "the schema has " + what);
  }
}
