package dev.accrete.sql;

/** A faster way to the same rows, which an engine opts into and a test can switch off. */
public enum Rewrite {
  /** Aggregates a batch of files a few days at a time, whose groups fit the processor's cache. */
  SCAN_IN_PARTS,
  /** Reads the new days once for all the models of a run that have the same rows. */
  SHARED_ROWS,
  /**
   * Pairs a distinct value once for the groups that differ only in keys in which it never varies.
   */
  SETTLED_VALUES,
  /** Spreads short arrays by an entity's bits, with no list of places; see {@link BitArrays}. */
  ARRAYS_FROM_BITS
}
