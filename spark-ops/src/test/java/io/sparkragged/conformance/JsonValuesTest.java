package io.sparkragged.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.sparkragged.testkit.LocalSpark;
import java.io.IOException;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A comparison that cannot fail would pass every case. */
@ExtendWith(LocalSpark.class)
class JsonValuesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          array(1, NULL)               | [1, null]        | true
          array(1, 0)                  | [1, null]        | false
          array(1, 2)                  | [1]              | false
          1.0000005d                   | 1                | true
          1.000002d                    | 1                | false
          9007199254740993L            | 9007199254740992 | false
          sqrt(-1)                     | "NaN"            | true
          sqrt(-1)                     | 0                | false
          named_struct("a", 1, "b", 2) | {"b": 2, "a": 1} | true
          named_struct("a", 1, "b", 2) | {"a": 1, "c": 2} | false
          """)
  void tellsValuesApart(String sql, String json, boolean same, SparkSession spark)
      throws IOException {
    Object value = spark.sql("VALUES (0, " + sql + ")").collectAsList().get(0).get(1);
    assertThat(JsonValues.matches(new ObjectMapper().readTree(json), value)).isEqualTo(same);
  }
}
