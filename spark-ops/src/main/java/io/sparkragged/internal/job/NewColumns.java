package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.expr;

import io.sparkragged.formats.internal.badrows.Attempts;
import io.sparkragged.formats.internal.badrows.FaultColumns;
import io.sparkragged.formats.internal.badrows.StarExpansion;
import io.sparkragged.internal.frame.TypedColumn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** The {@code --with} option, and the vocabularies that are applied before it. */
final class NewColumns {
  /** The name ends at the first "=", unless it is in backticks. */
  static final Pattern DEFINITION =
      Pattern.compile("\\s*(`(?:[^`]|``)+`|[^=\\s][^=]*?)\\s*=\\s*(\\S.*)", Pattern.DOTALL);

  record Definition(String name, String expression) {}

  @Option(
      names = "--with",
      paramLabel = "NAME=SQL",
      order = 20,
      converter = Parser.class,
      description = "Add or replace a column. Repeat it for more; each may use the ones before it.")
  List<Definition> definitions = new ArrayList<>();

  @Mixin final Vocabularies vocabularies = new Vocabularies();

  @Spec(Spec.Target.MIXEE)
  @Nullable CommandSpec job;

  Dataset<Row> addTo(Dataset<Row> input) throws IOException {
    Vocabularies.Encoding encoding = vocabularies.prepare(input, outputs(), false);
    Dataset<Row> rows = encoding.apply(input);
    for (Definition definition : definitions) {
      rows = add(rows, definition);
    }
    // Saved after the expressions are analyzed, so that a wrong call leaves no vocabulary file.
    encoding.save(input.sparkSession());
    return rows;
  }

  /**
   * Does as {@link #addTo} does, without the rows that have a fault or get one.
   *
   * @param identity a value that no two rows share
   * @param check sees the result's columns, so that a wrong call fails before any is computed
   * @param keepGood sets aside the rows that have a fault
   */
  Dataset<Row> addToGoodRows(
      Dataset<Row> input,
      Column identity,
      Consumer<Dataset<Row>> check,
      UnaryOperator<Dataset<Row>> keepGood)
      throws IOException {
    Dataset<Row> marked = vocabularies.withFaults(input);
    // A vocabulary is fitted on the good rows, but whether a --with fails can depend on its ids. So
    // a first fit finds the bad rows, and a second one leaves them out.
    boolean fitsTwice = vocabularies.countInput() && !definitions.isEmpty();
    Vocabularies.Encoding encoding =
        vocabularies.prepare(FaultColumns.goodRows(marked), outputs(), fitsTwice);
    Dataset<Row> rows = encoding.apply(FaultColumns.dropFrom(marked));
    List<ColumnAttempts.Step> steps = new ArrayList<>();
    for (Definition definition : definitions) {
      Dataset<Row> next = add(rows, definition);
      steps.add(
          new ColumnAttempts.Step(
              name(rows, definition), sql(rows, definition), Attempts.kind(rows, next)));
      rows = next;
    }
    check.accept(rows);
    ColumnAttempts attempts = new ColumnAttempts(marked, steps);
    if (attempts.spanRows()) {
      return addTo(keepGood.apply(attempts.dryRun(encoding, identity)));
    } else if (fitsTwice) {
      attempts = new ColumnAttempts(attempts.dryRun(encoding, identity), steps);
      encoding = vocabularies.prepare(FaultColumns.goodRows(attempts.marked()), outputs(), false);
    }
    encoding.save(marked.sparkSession());
    return keepGood.apply(attempts.compute(encoding));
  }

  /** Tells what these options make of a column. */
  ListOrigin originOf(String column, StructType schema) {
    if (definitions.stream().anyMatch(definition -> names(definition.name(), column, schema))) {
      return ListOrigin.EXPRESSION;
    }
    return vocabularies.columns().anyMatch(name -> names(name, column, schema))
        ? ListOrigin.VOCABULARY
        : ListOrigin.EVENTS;
  }

  /** Tells whether a column is encoded with the ids that a saved vocabulary has given before. */
  boolean keepsIdsOf(String column, StructType schema) {
    return vocabularies.savedColumns().anyMatch(name -> names(name, column, schema));
  }

  private static boolean names(String typed, String column, StructType schema) {
    return ColumnNames.find(typed, schema).equals(Optional.of(column));
  }

  /** The folders that the job replaces, by their options. */
  private Map<String, String> outputs() {
    Map<String, String> outputs = new LinkedHashMap<>();
    for (String option : List.of("--output", "--bad-rows")) {
      String path = Objects.requireNonNull(job).findOption(option).getValue();
      if (path != null) {
        outputs.put(option, path);
      }
    }
    return outputs;
  }

  private Dataset<Row> add(Dataset<Row> rows, Definition definition) {
    String name = name(rows, definition);
    try {
      return rows.withColumn(name, expr(sql(rows, definition)));
    } catch (Exception failure) {
      // Only analysis has run, so the expression is at fault and not the data.
      throw new WrongCallException("--with '" + name + "'", failure);
    }
  }

  private String sql(Dataset<Row> rows, Definition definition) {
    if (!outputs().containsKey("--bad-rows")) {
      return definition.expression();
    }
    String columns =
        Arrays.stream(rows.columns())
            .filter(name -> !FaultColumns.includes(name))
            .map(TypedColumn::quote)
            .collect(Collectors.joining(", "));
    return StarExpansion.spellOut(rows.sparkSession(), definition.expression(), columns);
  }

  private static String name(Dataset<Row> rows, Definition definition) {
    return ColumnNames.find(definition.name(), rows.schema())
        .orElse(ColumnNames.unquote(definition.name()));
  }

  static final class Parser implements ITypeConverter<Definition> {
    @Override
    public Definition convert(String text) {
      Matcher matcher = DEFINITION.matcher(text);
      if (!matcher.matches()) {
        throw new TypeConversionException("it takes NAME=SQL expression, not '" + text + "'");
      }
      return new Definition(matcher.group(1), matcher.group(2));
    }
  }
}
