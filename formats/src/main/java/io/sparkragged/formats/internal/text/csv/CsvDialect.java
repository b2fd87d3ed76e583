package io.sparkragged.formats.internal.text.csv;

import com.univocity.parsers.csv.CsvParserSettings;
import io.sparkragged.bridge.internal.shim.Scala;
import io.sparkragged.formats.internal.text.TextOptions;
import java.io.Serializable;
import java.util.Map;
import org.apache.spark.sql.catalyst.csv.CSVOptions;

/** How a delimited file is cut into cells. The other settings come from the read options. */
record CsvDialect(String separator, boolean backslashEscapes, TextOptions options)
    implements Serializable {

  /** The separator that stands for any run of spaces and tabs, as in pandas. */
  static final String BLANKS = "\\s+";

  /** The settings that Spark's own reader would give to univocity. */
  CsvParserSettings settings() {
    Map<String, String> all = options.forRecords();
    all.put("sep", separator.equals(BLANKS) ? " " : separator.replace("\\", "\\\\"));
    all.putIfAbsent("escape", backslashEscapes ? "\\" : all.getOrDefault("quote", "\""));
    all.putIfAbsent("ignoreLeadingWhiteSpace", "true");
    all.putIfAbsent("ignoreTrailingWhiteSpace", "true");
    CsvParserSettings settings = new CSVOptions(Scala.map(all), false, "UTC").asParserSettings();
    settings.getFormat().setLineSeparator("\n");
    settings.setNormalizeLineEndingsWithinQuotes(false);
    settings.setInputBufferSize(1 << 14);
    return settings;
  }
}
