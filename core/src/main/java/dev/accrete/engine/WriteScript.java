package dev.accrete.engine;

import java.util.List;

/** The statements by which an engine applies writes, for one that shows them and runs none. */
public interface WriteScript {
  /** That which keeps a query's rows under a name. */
  String stage(String name, String query);

  /** Those of a write, which follows the ones that were asked about before. */
  List<String> of(Write write);
}
