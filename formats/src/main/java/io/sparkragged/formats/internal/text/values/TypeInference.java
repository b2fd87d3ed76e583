package io.sparkragged.formats.internal.text.values;

import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.DateType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.apache.spark.sql.types.DataTypes.TimestampNTZType;
import static org.apache.spark.sql.types.DataTypes.TimestampType;

import io.sparkragged.formats.internal.text.TextOptions;
import io.sparkragged.formats.internal.text.TextSource;
import io.sparkragged.formats.internal.text.values.ValueStats.Trait;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;

/** Chooses the type and the notation of each column of a table, from its statistics. */
public final class TypeInference {
  private final TextSource source;
  private final TextOptions options;
  private final ValueParser values;
  private final TableStats table;
  private final Set<Notation> provenMarks;
  private final boolean hasSemicolons;

  /**
   * Takes whether semicolons separate the columns, as they do where the decimal mark is a comma.
   */
  public TypeInference(
      TextSource source, ValueParser values, TableStats table, boolean hasSemicolons) {
    this.source = source;
    this.options = source.options();
    this.values = values;
    this.table = table;
    this.provenMarks = table.provenMarks();
    this.hasSemicolons = hasSemicolons;
  }

  public DataType type(String name) {
    ColumnStats column = table.column(name);
    int depth = column.depth();
    DataType type = depth == 0 ? scalarType(name, column) : elementType(column.elements);
    for (int level = 0; level < depth; level++) {
      type = DataTypes.createArrayType(type);
    }
    return type;
  }

  /**
   * The type of a column that holds only numbers in each of several tables, although they may
   * differ in their decimal mark.
   */
  public static Optional<DataType> numberType(String name, List<TypeInference> tables) {
    Set<DataType> types = new HashSet<>();
    boolean manyDigits = false;
    boolean longWholes = false;
    boolean onlyLongs = true;
    for (TypeInference one : tables) {
      ColumnStats column = one.table.column(name);
      if (!column.isNull()) {
        boolean other = column.hasLists() || column.isMostlyDates();
        types.add(other ? StringType : literalType(column.scalars, one.marks(column.scalars)));
        manyDigits |= column.scalars.has(Trait.MANY_DIGITS);
        longWholes |= column.scalars.has(Trait.LONG_WHOLE);
        onlyLongs &= !column.scalars.has(Trait.NO_LONG);
      }
    }
    if (types.equals(Set.of(LongType, DoubleType)) && longWholes && onlyLongs) {
      return Optional.of(LongType);
    } else if (types.equals(Set.of(LongType, DoubleType)) && !manyDigits) {
      return Optional.of(DoubleType);
    }
    return types.stream()
        .filter(type -> types.size() == 1 && type instanceof NumericType)
        .findAny();
  }

  /**
   * The parser for the column that the file calls {@code name}. If its type is from {@code
   * --schema}, a value of the wrong kind fails at once, even if the job does not use the column.
   */
  public ColumnParser parser(String name, StructField field) {
    boolean isList = field.dataType() instanceof ArrayType;
    ValueStats stats = isList ? table.column(name).elements : table.column(name).scalars;
    DataType innermost = ColumnParser.innermost(field.dataType());
    List<Notation> notations = List.of();
    if (Conversions.isDateTime(innermost)) {
      notations = orders(stats);
    } else if (innermost instanceof NumericType) {
      notations = isList ? List.of(Notation.DECIMAL_POINT) : marksUnlessLists(name, stats);
    } else if (innermost.equals(BooleanType)) {
      notations = List.of(Notation.BOOLEAN);
    }
    ColumnParser parser =
        new ColumnParser(
            field.name(),
            field.dataType(),
            notations,
            values,
            source.zone(),
            options.failsFast(),
            source.schema().isPresent());
    if (source.schema().isPresent() && options.failsFast() && !options.marksFaults()) {
      notations.forEach(
          one -> stats.firstInvalid(one).ifPresent(text -> parser.scalar(text, innermost)));
    }
    return parser;
  }

  private DataType scalarType(String name, ColumnStats column) {
    ValueStats stats = column.scalars;
    // A bad value among dates is an error. As text, the dates would silently sort wrongly.
    DataType type = stats.isMostlyDates() ? dateTimeType(stats) : literalType(stats, marks(stats));
    if (column.hasLists() && !Conversions.isDateTime(type)) {
      return StringType;
    }
    if (type.equals(StringType)) {
      stats.outlier().ifPresent(value -> source.remarkOnText(name, value));
    }
    return type;
  }

  private DataType elementType(ValueStats stats) {
    return stats.count() > 0 && stats.firstInvalid(orders(stats).get(0)).isEmpty()
        ? dateTimeType(stats)
        : literalType(stats, List.of(Notation.DECIMAL_POINT));
  }

  private DataType dateTimeType(ValueStats stats) {
    if (stats.has(Trait.ZONE) || (stats.has(Trait.TIME) && options.get("timeZone").isPresent())) {
      return TimestampType;
    }
    // In a zone that the file does not name, some times would move when the clocks change.
    return stats.has(Trait.TIME) ? TimestampNTZType : DateType;
  }

  private static DataType literalType(ValueStats stats, List<Notation> marks) {
    if (stats.count() == 0) {
      return stats.has(Trait.FRACTION_AFTER_POINT) ? DoubleType : StringType;
    }
    if (stats.firstInvalid(Notation.BOOLEAN).isEmpty()) {
      return BooleanType;
    }
    if (stats.firstInvalid(marks.get(0)).isPresent() || stats.has(Trait.IDENTIFIER)) {
      return StringType;
    }
    if ((marks.contains(Notation.DECIMAL_POINT) && stats.has(Trait.FRACTION_AFTER_POINT))
        || (marks.contains(Notation.DECIMAL_COMMA) && stats.has(Trait.FRACTION_AFTER_COMMA))) {
      // As doubles, long ids that differ could become one key.
      if (stats.has(Trait.LONG_WHOLE) && !stats.has(Trait.NO_LONG)) {
        return LongType;
      }
      return stats.has(Trait.MANY_DIGITS) ? StringType : DoubleType;
    }
    // Whole numbers such as 101 202 303 are as likely to be phone numbers or lists.
    return stats.has(Trait.INNER_SPACE) ? StringType : LongType;
  }

  /** The orders of day, month and year that the column may have. */
  private List<Notation> orders(ValueStats stats) {
    return values.dateOrder() != null ? List.of(values.dateOrder()) : stats.best(Notation.DATES);
  }

  /**
   * Leaves both marks open if the commas may be those of lists, so that such a cell is an error.
   */
  private List<Notation> marksUnlessLists(String name, ValueStats stats) {
    List<Notation> marks = marks(stats);
    if (source.schema().isPresent() || options.decimalMark().isPresent()) {
      return marks;
    } else if (!marks.equals(List.of(Notation.DECIMAL_POINT))) {
      boolean mayBePairs =
          stats.has(Trait.FRACTION_AFTER_COMMA) && !hasSemicolons && !table.rulesOutPairs();
      return mayBePairs ? Notation.NUMBERS : marks;
    } else if (stats.mayBeLists()) {
      return Notation.NUMBERS;
    } else if (stats.has(Trait.COMMA_GROUPS) && !stats.has(Trait.FRACTION_AFTER_POINT)) {
      source.remark(
          "The commas in the column '%s' are read as thousands separators; if it holds lists, give it the type array<bigint> in --schema."
              .formatted(name));
    }
    return marks;
  }

  /** The decimal marks that the column may have. */
  private List<Notation> marks(ValueStats stats) {
    Optional<Character> given = options.decimalMark();
    if (given.isPresent()) {
      return List.of(given.get() == ',' ? Notation.DECIMAL_COMMA : Notation.DECIMAL_POINT);
    }
    List<Notation> marks = stats.best(Notation.NUMBERS);
    if (marks.size() == 1) {
      return marks;
    }
    boolean hasCommas = stats.has(Trait.FRACTION_AFTER_COMMA);
    if (provenMarks.size() == 1) {
      // The other column may only look like numbers, as versions do. So its mark counts only if the
      // separator or this column's own values point the same way.
      boolean comma = provenMarks.contains(Notation.DECIMAL_COMMA);
      if (comma == hasSemicolons || comma == hasCommas) {
        return List.copyOf(provenMarks);
      }
    }
    // Without any sign of decimal commas, the point in 1.234 is a decimal point.
    boolean doubt = hasSemicolons || !provenMarks.isEmpty() || hasCommas;
    return doubt ? marks : List.of(Notation.DECIMAL_POINT);
  }
}
