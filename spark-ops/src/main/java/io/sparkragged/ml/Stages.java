package io.sparkragged.ml;

import io.sparkragged.bridge.internal.convert.Types;
import io.sparkragged.internal.frame.Checks;
import io.sparkragged.internal.vocabulary.ValueColumn;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** What the indexer and its model both do. */
final class Stages {
  private static final Checks CHECKS = new Checks("VocabularyIndexer");

  private Stages() {}

  static void setDefaults(VocabularyIndexerParams stage) {
    stage.setDefault(stage.outputCol(), stage.uid() + "__output");
    stage.setDefault(stage.minCount(), 1L);
    stage.setDefault(stage.maxSize(), Integer.MAX_VALUE);
    stage.setDefault(stage.reserved(), List.of());
  }

  /** Returns the schema with the ids, if the input goes with the values that are known so far. */
  static StructType withIds(VocabularyIndexerParams stage, StructType schema, List<?> values) {
    if (!stage.isDefined(stage.inputCol())) {
      throw CHECKS.refusal("inputCol is not set");
    }
    ValueColumn input = ValueColumn.unconverted(CHECKS, schema, stage.getInputCol());
    DataType valueType = input.valueType(CHECKS);
    if (!values.isEmpty()) {
      valueType = values.get(0) instanceof String ? DataTypes.StringType : DataTypes.LongType;
    }
    input.require(CHECKS, valueType);

    StructField ids =
        DataTypes.createStructField(
            stage.getOutputCol(), Types.withLeaf(input.type(), DataTypes.LongType), true);
    boolean exact = SQLConf.get().caseSensitiveAnalysis();
    List<StructField> fields = new ArrayList<>(List.of(schema.fields()));
    fields.replaceAll(
        field ->
            (exact ? field.name().equals(ids.name()) : field.name().equalsIgnoreCase(ids.name()))
                ? ids
                : field);
    if (!fields.contains(ids)) {
      fields.add(ids);
    }
    return DataTypes.createStructType(fields);
  }
}
