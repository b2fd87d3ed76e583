package io.sparkragged.formats.internal.text;

import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.DateType;
import static org.apache.spark.sql.types.DataTypes.DoubleType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;
import static org.apache.spark.sql.types.DataTypes.TimestampNTZType;
import static org.apache.spark.sql.types.DataTypes.TimestampType;

import io.sparkragged.formats.internal.text.Tally.Trait;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;

/** Chooses how to read each column, from the surveys of all. */
final class ColumnTypes {
  private final TextSource source;
  private final TextOptions options;
  private final Spellings spellings;
  private final Set<Reading> provenMarks;
  private final boolean continental;

  /**
   * Finds what the columns say together.
   *
   * @param continental whether the separator is the one that goes with decimal commas
   */
  ColumnTypes(
      TextSource source,
      Spellings spellings,
      Collection<ColumnSurvey> columns,
      boolean continental) {
    this.spellings = spellings;
    this.source = source;
    this.options = source.options();
    this.continental = continental;
    provenMarks = provenMarks(columns);
  }

  /** The decimal marks that some column can only be read with. */
  static Set<Reading> provenMarks(Collection<ColumnSurvey> columns) {
    Set<Reading> proven = EnumSet.noneOf(Reading.class);
    for (ColumnSurvey column : columns) {
      List<Reading> marks = column.scalars.best(Reading.NUMBERS);
      if (marks.size() == 1 && column.scalars.misfit(marks.get(0)).isEmpty()) {
        proven.add(marks.get(0));
      }
    }
    return proven;
  }

  static boolean isMoment(DataType type) {
    return type.equals(DateType) || type.equals(TimestampType) || type.equals(TimestampNTZType);
  }

  CellReader inferred(String name, ColumnSurvey column) {
    return reader(name, type(name, column), column);
  }

  DataType type(String name, ColumnSurvey column) {
    if (!infers()) {
      return StringType;
    }
    int depth = column.depth();
    DataType type = depth == 0 ? scalarType(name, column) : elementType(column.elements);
    for (int level = 0; level < depth; level++) {
      type = DataTypes.createArrayType(type);
    }
    return type;
  }

  /** The type of a column that holds only numbers. */
  Optional<DataType> numberType(ColumnSurvey column) {
    Tally tally = column.scalars;
    return Optional.of(literalType(tally, marks(tally)))
        .filter(type -> type instanceof NumericType)
        .filter(type -> infers() && !column.hasLists() && !tally.isMostlyDates());
  }

  /**
   * Fails at once on a value of the wrong kind, even if the job would never come to it, unless such
   * rows are set aside.
   */
  CellReader declared(String name, DataType type, ColumnSurvey column) {
    CellReader reader = reader(name, type, column);
    if (options.marksFaults()) {
      return reader;
    }
    Tally tally = type instanceof ArrayType ? column.elements : column.scalars;
    for (Reading reading : reader.readings()) {
      tally.misfit(reading).ifPresent(reader::checkInnermost);
    }
    return reader;
  }

  private DataType scalarType(String name, ColumnSurvey column) {
    Tally tally = column.scalars;
    // Dates with a bad one among them fail on it: as text, they would sort wrongly in silence.
    DataType type = tally.isMostlyDates() ? momentType(tally) : literalType(tally, marks(tally));
    if (column.hasLists() && !isMoment(type)) {
      return StringType;
    }
    if (type.equals(StringType)) {
      tally.obstacle().ifPresent(value -> source.remarkOnText(name, value));
    }
    return type;
  }

  private DataType elementType(Tally tally) {
    if (tally.count() == 0) {
      return tally.has(Trait.FRACTION_AFTER_POINT) ? DoubleType : StringType;
    }
    return tally.misfit(orders(tally).get(0)).isEmpty()
        ? momentType(tally)
        : literalType(tally, List.of(Reading.DECIMAL_POINT));
  }

  private DataType momentType(Tally tally) {
    if (tally.has(Trait.ZONE) || (tally.has(Trait.TIME) && options.get("timeZone").isPresent())) {
      return TimestampType;
    }
    // Given a zone that the file does not name, times would move at a change of clocks.
    return tally.has(Trait.TIME) ? TimestampNTZType : DateType;
  }

  private static DataType literalType(Tally tally, List<Reading> marks) {
    if (tally.count() == 0) {
      return tally.has(Trait.FRACTION_AFTER_POINT) ? DoubleType : StringType;
    }
    if (tally.misfit(Reading.BOOLEAN).isEmpty()) {
      return BooleanType;
    }
    if (tally.misfit(marks.get(0)).isPresent() || tally.has(Trait.IDENTIFIER)) {
      return StringType;
    }
    if ((marks.contains(Reading.DECIMAL_POINT) && tally.has(Trait.FRACTION_AFTER_POINT))
        || (marks.contains(Reading.DECIMAL_COMMA) && tally.has(Trait.FRACTION_AFTER_COMMA))) {
      // As doubles, long ids that differ could become one key.
      return tally.has(Trait.MANY_DIGITS) ? StringType : DoubleType;
    }
    // Whole numbers such as 101 202 303 are as likely to be phone numbers or lists.
    return tally.has(Trait.INNER_SPACE) ? StringType : LongType;
  }

  CellReader reader(String name, DataType type, ColumnSurvey column) {
    boolean list = type instanceof ArrayType;
    DataType innermost = CellReader.innermost(type);
    List<Reading> readings = List.of();
    if (isMoment(innermost)) {
      readings = orders(list ? column.elements : column.scalars);
    } else if (innermost instanceof NumericType) {
      readings = list ? List.of(Reading.DECIMAL_POINT) : marks(column.scalars);
    } else if (innermost.equals(BooleanType)) {
      readings = List.of(Reading.BOOLEAN);
    }
    return new CellReader(name, type, readings, spellings, source.zone(), options.failsFast());
  }

  private boolean infers() {
    return options.flag("inferSchema").orElse(true);
  }

  private List<Reading> orders(Tally tally) {
    return options.dateOrder().map(List::of).orElseGet(() -> tally.best(Reading.DATES));
  }

  private List<Reading> marks(Tally tally) {
    if (options.decimalMark().isPresent()) {
      return List.of(options.decimalMark().get());
    }
    List<Reading> marks = tally.best(Reading.NUMBERS);
    if (marks.size() == 1) {
      return marks;
    }
    if (provenMarks.size() == 1) {
      // A column that only looks like numbers, such as of versions, must not make 1.234 a thousand.
      boolean comma = provenMarks.contains(Reading.DECIMAL_COMMA);
      if (comma == continental || comma == tally.has(Trait.FRACTION_AFTER_COMMA)) {
        return List.copyOf(provenMarks);
      }
    }
    // Without a sign of decimal commas, 1.234 is what every program takes it for.
    boolean doubt = continental || !provenMarks.isEmpty() || tally.has(Trait.FRACTION_AFTER_COMMA);
    return doubt ? marks : List.of(Reading.DECIMAL_POINT);
  }
}
