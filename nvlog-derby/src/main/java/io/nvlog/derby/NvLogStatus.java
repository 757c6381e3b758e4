package io.nvlog.derby;

import io.nvlog.derby.internal.boot.Attachment;
import io.nvlog.derby.internal.boot.RingStatus;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import org.apache.derby.iapi.db.DatabaseContext;
import org.apache.derby.iapi.services.context.ContextService;
import org.apache.derby.vti.StringColumnVTI;

/**
 * Tells SQL how the current database's log is doing. Declare the function once with {@link
 * #CREATE_FUNCTION}, then run {@link #QUERY}. A database on the stock log gives no row.
 *
 * <p>Any connection may ask at any time, even while the database is frozen: the query waits for no
 * transaction and no drain. Its figures are read one after another, so they need not add up.
 */
public final class NvLogStatus {
  /** Declares {@code NVLOG_STATUS()} in the current schema. */
  public static final String CREATE_FUNCTION =
      """
      CREATE FUNCTION NVLOG_STATUS()
      RETURNS TABLE (RING VARCHAR(4096), MEDIUM VARCHAR(16), DURABILITY VARCHAR(16),
          LIBPMEM BOOLEAN, CAPACITY_BYTES BIGINT, USED_BYTES BIGINT,
          UNDRAINED_BYTES BIGINT, DRAIN_LAG_MILLIS BIGINT)
      LANGUAGE JAVA PARAMETER STYLE DERBY_JDBC_RESULT_SET NO SQL
      EXTERNAL NAME 'io.nvlog.derby.NvLogStatus.table'
      """;

  /** Reads the status. */
  public static final String QUERY = "SELECT * FROM TABLE(NVLOG_STATUS()) S";

  private NvLogStatus() {}

  /**
   * Fails unless the connection's database logs to a ring. Call it once when the application
   * starts: a Derby that cannot see nvlog ignores the {@code nvlog} attribute, and runs on its
   * stock log.
   *
   * <p>An embedded connection, pooled or not, needs nothing more. For a connection to a Network
   * Server this runs {@link #QUERY}, so the function must be declared in the current schema.
   *
   * @throws SQLException with state XSLN2 if the database is on the stock log
   */
  public static void requireRing(Connection connection) throws SQLException {
    RingCheck.require(connection);
  }

  /**
   * The function's body, which Derby calls. Stored declarations name it, and its columns' order.
   *
   * @throws SQLException with state 38000 if it is not called from SQL
   */
  public static ResultSet table() throws SQLException {
    if (!(ContextService.getContextOrNull(DatabaseContext.CONTEXT_ID)
        instanceof DatabaseContext context)) {
      throw new SQLException("NvLogStatus.table works only as an SQL function", "38000");
    }
    Attachment ring = NvLogFactory.attachmentOf(context.getDatabase());
    return new Rows(ring == null ? List.of() : List.of(ring.status()));
  }

  private static final class Rows extends StringColumnVTI {
    private final Iterator<RingStatus> rows;
    private List<Object> columns = List.of();

    Rows(List<RingStatus> rows) {
      super(new String[0]); // Derby reads a function's columns by position
      this.rows = rows.iterator();
    }

    @Override
    public boolean next() {
      columns = rows.hasNext() ? rows.next().columns() : List.of();
      return !columns.isEmpty();
    }

    @Override
    protected String getRawColumn(int number) {
      return columns.get(number - 1).toString();
    }

    @Override
    public void close() {
      columns = List.of();
    }
  }
}
