package io.nvlog.bench.oltp.tatp;

import io.nvlog.bench.oltp.Problems;
import io.nvlog.bench.oltp.Sql;
import io.nvlog.bench.oltp.tatp.Request.DeleteCallForwarding;
import io.nvlog.bench.oltp.tatp.Request.InsertCallForwarding;
import io.nvlog.bench.oltp.tatp.Request.UpdateLocation;
import io.nvlog.bench.oltp.tatp.Request.UpdateSubscriberData;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;

/**
 * One check of a register. TATP has no consistency conditions, so this holds the tables against the
 * load and the acknowledged writes. The rows must be exactly those loaded or inserted, and not
 * deleted. A column that was written must hold one of the values written: the numbers do not tell
 * which of two writes committed last.
 */
final class Audit {
  private final int subscribers;
  private final Column bits;
  private final Column locations;
  private final Column facilityData;

  // By key: the rows that should be there, less those that are.
  private final int[] accesses;
  private final int[] forwardings;

  Audit(int subscribers) {
    this.subscribers = subscribers;
    bits = new Column(subscribers, 1);
    locations = new Column(subscribers, 1);
    facilityData = new Column(subscribers, Request.TYPES);
    accesses = new int[(subscribers + 1) * Request.TYPES];
    forwardings = new int[accesses.length * Request.PERIODS];
  }

  List<String> run(Connection connection, BitSet acknowledged) throws SQLException {
    read(connection);
    var writesOnly = new Tatp(subscribers, 0);
    acknowledged.stream().forEach(number -> expect(Request.numbered(number, writesOnly)));
    for (int id = 1; id <= subscribers; id++) {
      expectLoaded(id, Subscriber.initial(id));
    }
    var problems = new Problems();
    problems.report("subscribers are missing or have a wrong bit_1", bits.wrong());
    problems.report("subscribers are missing or have a wrong location", locations.wrong());
    problems.report("subscribers have wrong special facilities", facilityData.wrong());
    problems.report("subscribers have wrong access rows", unbalanced(accesses));
    problems.report("subscribers have wrong call forwardings", unbalanced(forwardings));
    return problems.list();
  }

  private void read(Connection connection) throws SQLException {
    Sql.scan(
        connection,
        "SELECT s_id, bit_1, vlr_location FROM subscriber",
        row -> {
          bits.found(row.getInt(1), row.getLong(2));
          locations.found(row.getInt(1), row.getLong(3));
        });
    Sql.scan(
        connection,
        "SELECT s_id, sf_type, data_a FROM special_facility",
        row -> facilityData.found(key(row.getInt(1), row.getInt(2)), row.getLong(3)));
    Sql.scan(
        connection,
        "SELECT s_id, ai_type FROM access_info",
        row -> accesses[key(row.getInt(1), row.getInt(2))]--);
    Sql.scan(
        connection,
        "SELECT s_id, sf_type, start_time, end_time FROM call_forwarding",
        row -> forwardings[key(row.getInt(1), row.getInt(2), row.getInt(3))]--);
  }

  private void expect(Request write) {
    switch (write) {
      case UpdateSubscriberData(int id, int type, int bit, int data) -> {
        bits.written(id, bit);
        if (Subscriber.initial(id).facilities().stream().anyMatch(it -> it.type() == type)) {
          facilityData.written(key(id, type), data);
        }
      }
      case UpdateLocation(int id, long location) -> locations.written(id, location);
      case InsertCallForwarding(int id, int type, int start, _, _) ->
          forwardings[key(id, type, start)]++;
      case DeleteCallForwarding(int id, int type, int start) -> forwardings[key(id, type, start)]--;
      default -> throw new IllegalArgumentException(write + " is no write");
    }
  }

  private void expectLoaded(int id, Subscriber subscriber) {
    bits.loaded(id, subscriber.bit());
    locations.loaded(id, subscriber.location());
    subscriber.accessTypes().forEach(type -> accesses[key(id, type)]++);
    for (Subscriber.Facility facility : subscriber.facilities()) {
      facilityData.loaded(key(id, facility.type()), facility.data());
      facility.starts().forEach(start -> forwardings[key(id, facility.type(), start)]++);
    }
  }

  private BitSet unbalanced(int[] rows) {
    int keysEach = rows.length / (subscribers + 1);
    var ids = new BitSet();
    for (int key = 0; key < rows.length; key++) {
      if (rows[key] != 0) {
        ids.set(key / keysEach);
      }
    }
    return ids;
  }

  private static int key(int id, int type) {
    return id * Request.TYPES + type - 1;
  }

  private static int key(int id, int type, int start) {
    return key(id, type) * Request.PERIODS + start / Request.HOURS_IN_PERIOD;
  }
}
