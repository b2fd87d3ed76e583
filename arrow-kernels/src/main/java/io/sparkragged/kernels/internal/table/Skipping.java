package io.sparkragged.kernels.internal.table;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * The ids that stand for no vector: zeros in a lookup, and no entry at all in a bag.
 *
 * @param missing whether every id that the table lacks is one of them
 */
public record Skipping(@Nullable Long paddingId, boolean missing) implements Serializable {
  public static final Skipping NOTHING = new Skipping(null, false);

  public boolean skipsAny() {
    return paddingId != null || missing;
  }

  boolean isPadding(long id) {
    return paddingId != null && paddingId == id;
  }
}
