package io.sparkragged.ml;

import io.sparkragged.Vocabulary;
import java.util.List;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.Identifiable$;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWritable;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.StructType;

/** Fits a {@link Vocabulary} as a stage of a pipeline. */
public final class VocabularyIndexer extends Estimator<VocabularyIndexerModel>
    implements VocabularyIndexerParams, MLWritable {
  private static final long serialVersionUID = 1L;

  private final String uid;

  /** Makes an indexer with a random uid. */
  public VocabularyIndexer() {
    this(Identifiable$.MODULE$.randomUID("VocabularyIndexer"));
  }

  /** Makes an indexer with this uid. */
  public VocabularyIndexer(String uid) {
    this.uid = uid;
    Stages.setDefaults(this);
  }

  /** Returns a reader of what Java or Python has saved. */
  public static MLReader<VocabularyIndexer> read() {
    return StageFolder.reader(
        folder -> folder.read(VocabularyIndexer.class, VocabularyIndexer::new));
  }

  /** Reads an indexer with the active session. */
  public static VocabularyIndexer load(String path) {
    return read().load(path);
  }

  /** Sets {@link #inputCol}. */
  public VocabularyIndexer setInputCol(String value) {
    set(inputCol(), value);
    return this;
  }

  /** Sets {@link #outputCol}. */
  public VocabularyIndexer setOutputCol(String value) {
    set(outputCol(), value);
    return this;
  }

  /** Sets {@link #minCount}. */
  public VocabularyIndexer setMinCount(long value) {
    set(minCount(), value);
    return this;
  }

  /** Sets {@link #maxSize}. */
  public VocabularyIndexer setMaxSize(int value) {
    set(maxSize(), value);
    return this;
  }

  /** Sets {@link #reserved}. */
  public VocabularyIndexer setReserved(List<?> value) {
    set(reserved(), List.copyOf(Vocabulary.fromValues(value).values()));
    return this;
  }

  @Override
  public VocabularyIndexerModel fit(Dataset<?> rows) {
    transformSchema(rows.schema());
    Vocabulary vocabulary =
        Vocabulary.fit(
            rows.toDF(), List.of(getInputCol()), getMinCount(), getMaxSize(), getReserved());
    return copyValues(new VocabularyIndexerModel(uid, vocabulary), ParamMap.empty())
        .setParent(this);
  }

  @Override
  public StructType transformSchema(StructType schema) {
    return Stages.withIds(this, schema, getReserved());
  }

  @Override
  public VocabularyIndexer copy(ParamMap extra) {
    return copyValues(new VocabularyIndexer(uid), extra);
  }

  @Override
  public MLWriter write() {
    return StageFolder.writer(this, null);
  }

  @Override
  public String uid() {
    return uid;
  }
}
