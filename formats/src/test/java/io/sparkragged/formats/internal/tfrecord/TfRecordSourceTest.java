package io.sparkragged.formats.internal.tfrecord;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sparkragged.testkit.LocalSpark;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(LocalSpark.class)
class TfRecordSourceTest {
  private static final String SOURCE = "ragged-tfrecord";

  private SparkSession spark;
  private Path folder;
  private String out;

  @BeforeEach
  void keep(SparkSession spark, @TempDir Path temporary) {
    this.spark = spark;
    folder = temporary.resolve("a folder 100%");
    out = folder.toString();
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "GZIP"})
  void keepsEveryTypeAtEveryDepth(String compression) {
    List<String> values =
        List.of(
            "id % 2 = 0",
            "tinyint(id - 128)",
            "smallint(id * -300)",
            "int(id * 70000)",
            "shiftleft(id, int(id))",
            "float(id / 3)",
            "double(id / 4)",
            "cast(id / 10 as decimal(5, 2))",
            "cast(id / 10 as decimal(30, 2))",
            "repeat('é', int(id))",
            "unhex(hex(id * 3))",
            "date_from_unix_date(int(id - 9))",
            "timestamp_micros(id * 1234567890123)");
    List<String> columns = new ArrayList<>();
    for (String value : values) {
      String list = "array_repeat(" + value + ", int(id % 4))";
      for (String nested : List.of(value, list, "array_repeat(" + list + ", int(id % 3))")) {
        columns.add("if(id % 7 = 1, NULL, " + nested + ") AS `é c." + columns.size() + "`");
      }
    }
    Dataset<Row> rows = spark.range(0, 70, 1, 1).selectExpr(columns.toArray(String[]::new));

    rows.write().format(SOURCE).option("Compression", compression).save(out);

    assertThat(json(reader().schema(rows.schema()).load(out))).hasSize(70).isEqualTo(json(rows));
    assertThat(folder.toFile().list())
        .anyMatch(name -> name.endsWith(compression.equals("none") ? ".tfrecord" : ".tfrecord.gz"));
  }

  @Test
  void writesStructsAsParallelFeatures() {
    String event = "named_struct('item', i, 'at', named_struct('page', string(i), 'x', float(i)))";
    String events = "transform(slice(sequence(id, id + 3), 1, int(id % 4)), i -> " + event + ")";
    Dataset<Row> rows =
        spark
            .range(0, 12, 1, 1)
            .selectExpr(
                "id",
                "if(id = 5, NULL, " + events + ") events",
                "array_repeat(named_struct('n', id, 'history', "
                    + events
                    + "), int(id % 3)) examples",
                "if(id = 6, NULL, named_struct('age', nullif(id, 2), 'tags', array('a'))) user");
    rows.write().format(SOURCE).save(out);

    assertThat(json(reader().schema(rows.schema()).load(out))).hasSize(12).isEqualTo(json(rows));
    Dataset<Row> flat = reader().load(out).where("id = 2");
    assertThat(json(flat.select("`events.item`", "`examples.history.at.page`", "`user.age`")))
        .containsExactly("{'events.item':[2,3],'examples.history.at.page':[['2','3'],['2','3']]}");
    assertThat(json(reader().schema("events array<struct<gone int, item int>>").load(out)))
        .contains("{'events':[{'item':2},{'item':3}]}");
  }

  @Test
  void refusesFeaturesThatAreNotParallel() {
    spark.sql("SELECT array(1, 2) `a.x`, array(3) `a.y`").write().format(SOURCE).save(out);

    assertThatThrownBy(() -> reader().schema("a array<struct<x int, y int>>").load(out).head())
        .hasStackTraceContaining("'a.x' and 'a.y' have 2 and 1 entries");
  }

  @Test
  void infersAcrossPartitionsAndAppends() {
    spark
        .sql(
            """
            VALUES (1, array(5), cast(array() AS array<float>), 'x'), (2, NULL, array(), 'y')
            AS t(id, items, nothing, part)
            """)
        .write()
        .format(SOURCE)
        .partitionBy("part")
        .save(out);
    spark
        .sql("SELECT 3 id, array(6, 7) items, array(array('a'), array()) late, 'x' part")
        .write()
        .format(SOURCE)
        .mode("append")
        .option("compression", "gzip")
        .partitionBy("part")
        .save(out);

    Dataset<Row> rows = reader().load(out);

    assertThat(rows.schema().catalogString())
        .isEqualTo(
            "struct<id:bigint,items:array<bigint>,late:array<array<string>>,"
                + "nothing:array<float>,part:string>");
    assertThat(json(rows))
        .containsExactlyInAnyOrder(
            "{'id':1,'items':[5],'nothing':[],'part':'x'}",
            "{'id':2,'nothing':[],'part':'y'}",
            "{'id':3,'items':[6,7],'late':[['a'],[]],'part':'x'}");
    assertThat(rows.where("part = 'x'").count()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "array(1, NULL) | NULL at position 1",
        "array(array(1), NULL) | NULL at position 1",
        "array(array(NULL, 'a')) | NULL at position 0",
        "1e300 | 1.0E300",
        "cast(16777217 AS decimal(20, 0)) | the integer 16777217",
        "array(0.5d, 16777217d) | the integer 16777217",
        "array(array(array(1))) | ARRAY<ARRAY<ARRAY<INT>>>",
        "array(named_struct('a', 1, 'b', 2), named_struct('a', 3, 'b', NULL)) | 'culprit.b' has a NULL at position 1",
        "array(NULL, named_struct('a', array(1))) | 'culprit.a' has a NULL at position 0",
        "named_struct('a.b', 1, 'A', named_struct('b', 2)) | the feature 'culprit.A.b' would stand",
        "array(struct(array(array(1)))) | STRUCT",
        "map(1, 2) | MAP"
      })
  void namesTheColumnThatItCannotHold(String value, String reason) {
    Dataset<Row> rows = spark.sql("SELECT 1 AS id, " + value + " AS culprit");

    assertThatThrownBy(() -> rows.write().format(SOURCE).save(out))
        .hasStackTraceContaining("culprit")
        .hasStackTraceContaining(reason);
    assertThat(folder.resolve("_SUCCESS")).doesNotExist();
  }

  @Test
  void announcesLostPrecision() {
    PrintStream original = System.err;
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    System.setErr(new PrintStream(err, true, UTF_8));
    try {
      spark.sql("SELECT array(0.1d) a, 0.1 b, 0.1f c, 1 d").write().format(SOURCE).save(out);
    } finally {
      System.setErr(original);
    }

    assertThat(err.toString(UTF_8).lines().filter(line -> line.contains("lose precision")))
        .satisfiesExactly(
            line -> assertThat(line).contains("double", "'a'"),
            line -> assertThat(line).contains("decimal(1,1)", "'b'"));
  }

  @Test
  void namesADamagedFileUnlessToldToIgnoreIt() throws IOException {
    byte[] record = Protos.example(Protos.entry("a", Protos.integers(1)));
    byte[] file = Protos.file(record, record);
    Files.createDirectory(folder);
    Files.write(folder.resolve("cut"), Arrays.copyOf(file, file.length - 1));
    String place = "a folder 100%/cut, record 2 at offset " + file.length / 2;

    assertThatThrownBy(() -> reader().load(out)).hasStackTraceContaining(place);
    assertThatThrownBy(() -> reader().schema("a int").load(out).count())
        .hasStackTraceContaining(place);
    assertThat(json(reader().option("ignoreCorruptFiles", true).load(out)))
        .containsExactly("{'a':1}");
  }

  @Test
  void obeysAndChecksOptions() {
    spark.range(1).write().format(SOURCE).option("compression", "gzip").save(out);

    assertThat(json(reader().option("inferScalars", false).load(out)))
        .containsExactly("{'id':[0]}");
    assertThatThrownBy(() -> reader().option("maxRecordBytes", 5).load(out))
        .hasMessageContaining("the option maxRecordBytes allows 5");
    assertThatThrownBy(() -> reader().option("maxRecordBytes", "lots").load(out))
        .hasMessageContainingAll("maxRecordBytes", "'lots'");
    assertThatThrownBy(
            () -> spark.range(1).write().format(SOURCE).option("compression", "xz").save(out + 2))
        .hasMessageContainingAll("compression", "gzip", "'xz'");
  }

  @Test
  void runsTheExampleOfItsPage(@TempDir Path table) throws IOException {
    String example = Files.readString(Path.of("../docs/tfrecord.md")).split("```(sql)?", -1)[1];
    String[] statements =
        example.replace("/data/baskets", table.resolve("baskets").toString()).split(";", 2);
    try {
      spark.sql(statements[0]);
      Row row = spark.sql(statements[1]).first();

      assertThat(example.strip()).endsWith("-- " + List.of(row.get(0), row.getList(1)));
    } finally {
      spark.sql("DROP TABLE IF EXISTS baskets");
    }
  }

  private DataFrameReader reader() {
    return spark.read().format(SOURCE);
  }

  private static List<String> json(Dataset<Row> rows) {
    return rows.toJSON().collectAsList().stream().map(row -> row.replace('"', '\'')).toList();
  }

  @Test
  void matchesNamesAsSparkDoes(SparkSession spark, @TempDir Path files) {
    String path = files.resolve("names").toString();
    spark.conf().set("spark.sql.caseSensitive", true);
    spark.sql("SELECT 1 AS id, 2 AS a, 3 AS A").write().format("ragged-tfrecord").save(path);
    DataFrameReader reader = spark.read().format("ragged-tfrecord");
    assertThat(reader.schema("ID int, A int").load(path).head()).hasToString("[null,3]");
    spark.conf().set("spark.sql.caseSensitive", false);
    assertThat(reader.schema("ID int").load(path).head()).hasToString("[1]");
    assertThatThrownBy(() -> reader.schema("a int").load(path).head())
        .hasStackTraceContaining("'a' and 'A' match the same column");
  }
}
