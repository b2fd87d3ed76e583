package io.sparkragged.kernels.internal.reduce;

/**
 * The entries of a row that a gradient flows to, in order. Each has its segment, and the places
 * where the numbers of that segment's gradient, its own numbers and its result begin.
 */
final class Flows {
  private int[] segments = new int[0];
  private int[] gradients = new int[0];
  private int[] sources = new int[0];
  private int[] targets = new int[0];
  private int count;
  private int lowestGradient;
  private int highestGradient;

  void clear(int capacity) {
    segments = Scratch.atLeast(segments, capacity);
    gradients = Scratch.atLeast(gradients, capacity);
    sources = Scratch.atLeast(sources, capacity);
    targets = Scratch.atLeast(targets, capacity);
    count = 0;
    lowestGradient = Integer.MAX_VALUE;
    highestGradient = 0;
  }

  void add(int segment, int gradient, int source, int target) {
    segments[count] = segment;
    gradients[count] = gradient;
    sources[count] = source;
    targets[count] = target;
    count++;
    lowestGradient = Math.min(lowestGradient, gradient);
    highestGradient = Math.max(highestGradient, gradient);
  }

  int count() {
    return count;
  }

  int segment(int flow) {
    return segments[flow];
  }

  int gradient(int flow) {
    return gradients[flow];
  }

  int source(int flow) {
    return sources[flow];
  }

  int target(int flow) {
    return targets[flow];
  }

  int lowestGradient() {
    return lowestGradient;
  }

  int highestGradient() {
    return highestGradient;
  }
}
