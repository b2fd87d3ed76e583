package io.sparkragged.bridge.internal;

import org.apache.spark.sql.sources.BaseRelation;

/** A service that offers a faster way to read a relation whose rows go to a batch operator. */
public interface ScanUpgrade {
  /** Returns a relation with the same rows, or the one that was given. */
  BaseRelation upgrade(BaseRelation relation);
}
