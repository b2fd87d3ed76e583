package io.sparkragged.formats.internal.text.json;

import static org.assertj.core.api.Assertions.assertThat;

import io.sparkragged.formats.internal.text.values.ValueParser;
import java.time.ZoneId;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonRewriterTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          bigint        | 9007199254740993              | 1.5
          int           | 7                             | 2147483648.0
          tinyint       | 127                           | 128
          decimal(4,2)  | 1.250                         | 1.255
          decimal(4,2)  | "1.25"                        | "1.255"
          float         | 16777216                      | 16777217
          float         | 0.1                           | 1e39
          double        | 100000000000000000000         | 9007199254740993
          double        | 9007199254740992.0            | 9007199254740993.0
          date          | "2024/5/1"                    | "20240501"
          double        | "NaN"                         | 1e999
          date          | "2024-05-01T00:00:00"         | "2024-05-01 00:00:01"
          date          | "2024-05-01"                  | "2024-05-01T18"
          timestamp     | 1714586400                    | 1714586400000
          timestamp     | "2024-03-31 03:30"            | "2024-03-31 02:30"
          timestamp     | "2024-05-01 09:00:00.1234560" | "2024-05-01 09:00:00.1234567"
          timestamp_ntz | "2024-10-27T00:30Z"           | "2024-10-27T01:30Z"
          """)
  void aValueFitsATypeOnlyIfItStaysTheSame(String type, String kept, String changed) {
    JsonRewriter rewriter =
        new JsonRewriter(
            DataType.fromDDL("array<" + type + ">"),
            true,
            ValueParser.DEFAULT,
            ZoneId.of("Europe/Berlin"));
    JsonFileReader.JsonRecord result =
        rewriter.rewrite("[%s, %s, null]".formatted(kept, changed), "a");
    assertThat(result.text()).isEqualTo("[%s,null,null]", kept);
    assertThat(result.fault()).contains("'a'", changed.replace("\"", ""), type);
  }
}
