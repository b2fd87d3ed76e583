package io.sparkragged.internal.job;

import static org.apache.spark.sql.functions.expr;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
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
    String output = Objects.requireNonNull(job).findOption("--output").getValue();
    return vocabularies.encodeThen(input, output, this::evaluate);
  }

  private Dataset<Row> evaluate(Dataset<Row> input) {
    Dataset<Row> rows = input;
    for (Definition definition : definitions) {
      String name =
          ColumnNames.find(definition.name(), rows.schema())
              .orElse(ColumnNames.unquote(definition.name()));
      try {
        rows = rows.withColumn(name, expr(definition.expression()));
      } catch (Exception failure) {
        // Only analysis has run, so the expression is at fault and not the data.
        throw new WrongCallException("--with '" + name + "'", failure);
      }
    }
    return rows;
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
