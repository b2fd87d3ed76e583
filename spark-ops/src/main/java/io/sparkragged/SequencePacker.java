package io.sparkragged;

import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.size;
import static org.apache.spark.sql.functions.when;

import io.sparkragged.internal.frame.Checks;
import io.sparkragged.internal.frame.TypedColumn;
import io.sparkragged.kernels.internal.pack.Packing;
import io.sparkragged.udf.internal.install.Installer;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Joins the lists of many rows into packs of at most one length, so that a trainer pads little.
 *
 * <pre>{@code
 * SequencePacker.of(documents, List.of("input_ids", "labels"), 2048).keep(List.of("id")).pack()
 * }</pre>
 *
 * <p>Each partition is packed on its own, with no shuffle. Instances are immutable. Wrong arguments
 * throw {@link IllegalArgumentException}.
 */
public final class SequencePacker {
  private static final Checks CHECKS = new Checks(Packing.NAME);
  private static final String LENGTHS = "lengths";

  /** It is fixed, since a retried task must make the same packs whatever memory it gets. */
  private static final long BUFFER_BYTES = 16L << 20;

  /** How rows are brought together. */
  public enum Strategy {
    /** Keeps each piece whole, and puts the longest first into the fullest pack that has room. */
    BEST_FIT,
    /** Fills every pack but a partition's last, and cuts a row where a pack ends. */
    CONCAT
  }

  /** What {@link Strategy#BEST_FIT} does with a row that is longer than a pack. */
  public enum Overflow {
    /** Fails the query. */
    ERROR,
    /** Cuts the row into pieces of a pack's length, and a shorter last one. */
    SPLIT,
    /** Drops the row's tail. */
    TRUNCATE
  }

  private final Dataset<Row> rows;
  private final List<TypedColumn> packed;
  private final int length;
  private Strategy strategy = Strategy.BEST_FIT;
  private Overflow overflow = Overflow.ERROR;
  private List<TypedColumn> kept = List.of();
  private List<Column> separators = List.of();
  private @Nullable Long seed;

  private SequencePacker(Dataset<Row> rows, List<TypedColumn> packed, int length) {
    this.rows = rows;
    this.packed = packed;
    this.length = length;
  }

  /** Takes the name of one column of lists. */
  public static SequencePacker of(Dataset<Row> rows, String column, int length) {
    return of(rows, List.of(column), length);
  }

  /** Takes columns of lists, which must have equal sizes in each row and stay aligned. */
  public static SequencePacker of(Dataset<Row> rows, List<String> columns, int length) {
    if (rows.isStreaming()) {
      throw CHECKS.refusal("a stream cannot be packed; pack each of its batches in foreachBatch");
    }
    if (length < 1) {
      throw CHECKS.refusal("length is " + length + " but must be at least 1");
    }
    if (columns.isEmpty()) {
      throw CHECKS.refusal("there must be at least one column to pack");
    }
    List<TypedColumn> packed = find(rows, columns);
    for (TypedColumn column : packed) {
      if (!(column.type() instanceof ArrayType)) {
        throw CHECKS.refusal(
            "the column '%s' must hold arrays, but its type is %s"
                .formatted(column.name(), column.type().catalogString()));
      }
    }
    Ragged.register(rows.sparkSession());
    return new SequencePacker(rows, packed, length);
  }

  /** The default is {@link Strategy#BEST_FIT}. */
  public SequencePacker strategy(Strategy strategy) {
    return with(copy -> copy.strategy = Objects.requireNonNull(strategy));
  }

  /** The default is {@link Overflow#ERROR}. It has no effect on {@link Strategy#CONCAT}. */
  public SequencePacker overflow(Overflow overflow) {
    return with(copy -> copy.overflow = Objects.requireNonNull(overflow));
  }

  /** Gives each pack a list for each of these columns, with one value for each piece. */
  public SequencePacker keep(List<String> columns) {
    return with(copy -> copy.kept = find(rows, columns));
  }

  /**
   * Appends one fill value, a constant or a {@link Column}, to every list that has entries. It
   * counts towards the row's length.
   */
  public SequencePacker separator(@Nullable Object value) {
    return separators(Collections.nCopies(packed.size(), value));
  }

  /** Like {@link #separator}, with a value for each packed column. */
  public SequencePacker separators(List<?> values) {
    if (values.size() != packed.size()) {
      throw CHECKS.refusal(
          "the number of separators is %s but must be %s, one for each packed column"
              .formatted(values.size(), packed.size()));
    }
    return with(copy -> copy.separators = values.stream().map(value -> lit(value)).toList());
  }

  /**
   * Shuffles the rows, some megabytes at a time, before they are packed. Without a seed, packs
   * roughly follow the order of the rows.
   */
  public SequencePacker seed(long seed) {
    return with(copy -> copy.seed = seed);
  }

  /**
   * Returns a row for each pack, unpadded: the packed columns, {@code lengths} with the sizes of
   * the pieces, and the kept columns. Empty and NULL rows add nothing.
   */
  public Dataset<Row> pack() {
    requireDistinctNames();
    Stream<Column> lists = IntStream.range(0, packed.size()).mapToObj(this::separated);
    Dataset<Row> inputs =
        rows.select(
            Stream.concat(lists, kept.stream().map(TypedColumn::column)).toArray(Column[]::new));

    StructField[] fields = inputs.schema().fields();
    StructType result = new StructType();
    for (int i = 0; i < packed.size(); i++) {
      result = result.add(packed.get(i).name(), fields[i].dataType(), false);
    }
    result = result.add(LENGTHS, DataTypes.createArrayType(DataTypes.IntegerType, false), false);
    for (int i = 0; i < kept.size(); i++) {
      StructField field = fields[packed.size() + i];
      DataType type = DataTypes.createArrayType(field.dataType(), field.nullable());
      result = result.add(kept.get(i).name(), type, false);
    }

    List<String> names = packed.stream().map(TypedColumn::name).toList();
    Packing packing = new Packing(names, length, cut(), !separators.isEmpty(), seed, BUFFER_BYTES);
    return Installer.mapBatches(inputs, packing, result);
  }

  private Column separated(int position) {
    TypedColumn list = packed.get(position);
    if (separators.isEmpty()) {
      return list.column();
    }
    Column separator = separators.get(position);
    DataType type = rows.select(separator).schema().fields()[0].dataType();
    Column size = size(list.column());
    Column longer = when(size.gt(0), size.plus(1)).otherwise(0);
    Column separated = call_function("pad_sequence", list.column(), longer, separator);
    try {
      rows.select(separated).schema();
    } catch (Exception misfit) {
      IllegalArgumentException refusal =
          CHECKS.refusal(
              "the separator %s, of type %s, does not fit into the column '%s', of type %s"
                  .formatted(
                      separator, type.catalogString(), list.name(), list.type().catalogString()));
      refusal.addSuppressed(misfit);
      throw refusal;
    }
    return separated.as(list.name());
  }

  private Packing.Cut cut() {
    if (strategy == Strategy.CONCAT) {
      return Packing.Cut.AT_PACK_ENDS;
    }
    return switch (overflow) {
      case ERROR -> Packing.Cut.NEVER;
      case SPLIT -> Packing.Cut.SPLIT;
      case TRUNCATE -> Packing.Cut.TRUNCATE;
    };
  }

  private void requireDistinctNames() {
    Set<String> names = new HashSet<>();
    for (TypedColumn column : Stream.concat(packed.stream(), kept.stream()).toList()) {
      if (column.name().equalsIgnoreCase(LENGTHS)) {
        throw CHECKS.refusal(
            "the result has a column 'lengths' of its own; rename the column '%s' first"
                .formatted(column.name()));
      }
      if (!names.add(column.name())) {
        throw CHECKS.refusal(
            "the packed and the kept columns name '%s' twice, but the result can hold it only once"
                .formatted(column.name()));
      }
    }
  }

  private SequencePacker with(Consumer<SequencePacker> change) {
    SequencePacker copy = new SequencePacker(rows, packed, length);
    copy.strategy = strategy;
    copy.overflow = overflow;
    copy.kept = kept;
    copy.separators = separators;
    copy.seed = seed;
    change.accept(copy);
    return copy;
  }

  private static List<TypedColumn> find(Dataset<Row> rows, List<String> names) {
    return names.stream().map(name -> CHECKS.column(rows, name)).toList();
  }
}
