/** Stages for Spark's ML pipelines. Only this package needs {@code spark-mllib}. */
package io.sparkragged.ml;
