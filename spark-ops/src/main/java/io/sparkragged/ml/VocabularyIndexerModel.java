package io.sparkragged.ml;

import io.sparkragged.Vocabulary;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.Identifiable$;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWritable;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/** Encodes a column with a {@link Vocabulary}, as a stage of a pipeline. */
public final class VocabularyIndexerModel extends Model<VocabularyIndexerModel>
    implements VocabularyIndexerParams, MLWritable {
  private static final long serialVersionUID = 1L;

  private final String uid;

  /** Spark makes every stage serializable, but this one never leaves the driver. */
  @SuppressWarnings("serial")
  private final Vocabulary vocabulary;

  /** Makes a model of a vocabulary that was fitted, extended or loaded elsewhere. */
  public VocabularyIndexerModel(Vocabulary vocabulary) {
    this(Identifiable$.MODULE$.randomUID("VocabularyIndexerModel"), vocabulary);
  }

  /** Makes a model with this uid. */
  public VocabularyIndexerModel(String uid, Vocabulary vocabulary) {
    this.uid = uid;
    this.vocabulary = vocabulary;
    Stages.setDefaults(this);
  }

  /** Returns a reader of what Java or Python has saved. */
  public static MLReader<VocabularyIndexerModel> read() {
    return StageFolder.reader(
        folder ->
            folder.read(
                VocabularyIndexerModel.class,
                uid -> new VocabularyIndexerModel(uid, folder.vocabulary())));
  }

  /** Reads a model with the active session. */
  public static VocabularyIndexerModel load(String path) {
    return read().load(path);
  }

  /** Returns the vocabulary, to decode with or to size an embedding table by. */
  public Vocabulary vocabulary() {
    return vocabulary;
  }

  /** Sets {@link #inputCol}. */
  public VocabularyIndexerModel setInputCol(String value) {
    set(inputCol(), value);
    return this;
  }

  /** Sets {@link #outputCol}. */
  public VocabularyIndexerModel setOutputCol(String value) {
    set(outputCol(), value);
    return this;
  }

  @Override
  public Dataset<Row> transform(Dataset<?> rows) {
    transformSchema(rows.schema());
    return vocabulary.encode(rows.toDF(), getInputCol(), getOutputCol());
  }

  @Override
  public StructType transformSchema(StructType schema) {
    return Stages.withIds(this, schema, vocabulary.values());
  }

  @Override
  public VocabularyIndexerModel copy(ParamMap extra) {
    return copyValues(new VocabularyIndexerModel(uid, vocabulary), extra).setParent(parent());
  }

  @Override
  public MLWriter write() {
    return StageFolder.writer(this, vocabulary);
  }

  @Override
  public String uid() {
    return uid;
  }
}
