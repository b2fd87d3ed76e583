package io.sparkragged.testkit;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Pairs as many expected rows as possible with actual rows that match them.
 *
 * <p>With a tolerance, taking the first match or sorting will not do: a row can match two others
 * and take the only match of a third. Pairs are then rearranged along an augmenting path.
 */
final class Pairing {
  private static final int NONE = -1;

  private final BiPredicate<Integer, Integer> matches;
  private final int[] actualOf;
  private final int[] expectedOf;

  /** Only rows of one hash are tried against each other. */
  Pairing(int[] expectedHashes, int[] actualHashes, BiPredicate<Integer, Integer> matches) {
    this.matches = matches;
    actualOf = new int[expectedHashes.length];
    expectedOf = new int[actualHashes.length];
    Arrays.fill(actualOf, NONE);
    Arrays.fill(expectedOf, NONE);
    Map<Integer, List<Integer>> actualRows = byHash(actualHashes);
    byHash(expectedHashes)
        .forEach((hash, rows) -> pairAll(rows, actualRows.getOrDefault(hash, List.of())));
  }

  /** Returns a negative number if there is none. */
  int firstUnpairedExpected() {
    return unpaired(actualOf).findFirst().orElse(NONE);
  }

  List<Integer> unpairedActual() {
    return unpaired(expectedOf).boxed().toList();
  }

  private void pairAll(List<Integer> rows, List<Integer> candidates) {
    Set<Integer> free = new LinkedHashSet<>(candidates);
    for (int row : rows) {
      free.stream()
          .filter(candidate -> matches.test(row, candidate))
          .findFirst()
          .ifPresent(candidate -> pair(row, candidate));
      free.remove(actualOf[row]);
    }
    for (int row : rows) {
      // One row without a match settles the outcome, and it is the first that is reported.
      if (actualOf[row] == NONE && (free.isEmpty() || !rearrangeFor(row, candidates))) {
        return;
      }
    }
  }

  private boolean rearrangeFor(int start, List<Integer> candidates) {
    Map<Integer, Integer> reachedFrom = new HashMap<>();
    Deque<Integer> rows = new ArrayDeque<>(List.of(start));
    while (!rows.isEmpty()) {
      int row = rows.remove();
      for (int candidate : candidates) {
        if (!reachedFrom.containsKey(candidate) && matches.test(row, candidate)) {
          reachedFrom.put(candidate, row);
          if (expectedOf[candidate] == NONE) {
            for (int next = candidate; next != NONE; ) {
              next = pair(Objects.requireNonNull(reachedFrom.get(next)), next);
            }
            return true;
          }
          rows.add(expectedOf[candidate]);
        }
      }
    }
    return false;
  }

  /** Returns the actual row that the expected one had before. */
  private int pair(int expected, int actual) {
    int before = actualOf[expected];
    actualOf[expected] = actual;
    expectedOf[actual] = expected;
    return before;
  }

  private static Map<Integer, List<Integer>> byHash(int[] hashes) {
    return IntStream.range(0, hashes.length).boxed().collect(Collectors.groupingBy(i -> hashes[i]));
  }

  private static IntStream unpaired(int[] partners) {
    return IntStream.range(0, partners.length).filter(i -> partners[i] == NONE);
  }
}
