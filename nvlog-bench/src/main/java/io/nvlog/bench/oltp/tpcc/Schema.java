package io.nvlog.bench.oltp.tpcc;

/** The nine tables, and their keys and indexes, which are built after the load. */
final class Schema {
  static final String TABLES =
      """
      CREATE TABLE warehouse (w_id INT NOT NULL, w_name VARCHAR(10), w_street_1 VARCHAR(20),
        w_street_2 VARCHAR(20), w_city VARCHAR(20), w_state CHAR(2), w_zip CHAR(9),
        w_tax DECIMAL(4, 4), w_ytd DECIMAL(16, 2));
      CREATE TABLE district (d_w_id INT NOT NULL, d_id INT NOT NULL, d_name VARCHAR(10),
        d_street_1 VARCHAR(20), d_street_2 VARCHAR(20), d_city VARCHAR(20), d_state CHAR(2),
        d_zip CHAR(9), d_tax DECIMAL(4, 4), d_ytd DECIMAL(16, 2), d_next_o_id INT);
      CREATE TABLE customer (c_w_id INT NOT NULL, c_d_id INT NOT NULL, c_id INT NOT NULL,
        c_first VARCHAR(16), c_middle CHAR(2), c_last VARCHAR(16), c_street_1 VARCHAR(20),
        c_street_2 VARCHAR(20), c_city VARCHAR(20), c_state CHAR(2), c_zip CHAR(9),
        c_phone CHAR(16), c_since TIMESTAMP, c_credit CHAR(2), c_credit_lim DECIMAL(12, 2),
        c_discount DECIMAL(4, 4), c_balance DECIMAL(16, 2), c_ytd_payment DECIMAL(16, 2),
        c_payment_cnt INT, c_delivery_cnt INT, c_data VARCHAR(500));
      CREATE TABLE history (h_c_w_id INT, h_c_d_id INT, h_c_id INT, h_w_id INT, h_d_id INT,
        h_date TIMESTAMP, h_amount DECIMAL(6, 2), h_data VARCHAR(24));
      CREATE TABLE orders (o_w_id INT NOT NULL, o_d_id INT NOT NULL, o_id INT NOT NULL,
        o_c_id INT, o_entry_d TIMESTAMP, o_carrier_id INT, o_ol_cnt INT, o_all_local INT);
      CREATE TABLE new_order (no_w_id INT NOT NULL, no_d_id INT NOT NULL, no_o_id INT NOT NULL);
      CREATE TABLE order_line (ol_w_id INT NOT NULL, ol_d_id INT NOT NULL, ol_o_id INT NOT NULL,
        ol_number INT NOT NULL, ol_i_id INT, ol_supply_w_id INT, ol_delivery_d TIMESTAMP,
        ol_quantity INT, ol_amount DECIMAL(6, 2), ol_dist_info CHAR(24));
      CREATE TABLE item (i_id INT NOT NULL, i_im_id INT, i_name VARCHAR(24),
        i_price DECIMAL(5, 2), i_data VARCHAR(50));
      CREATE TABLE stock (s_w_id INT NOT NULL, s_i_id INT NOT NULL, s_quantity INT, s_ytd INT,
        s_order_cnt INT, s_remote_cnt INT, s_data VARCHAR(50),
        s_dist_01 CHAR(24), s_dist_02 CHAR(24), s_dist_03 CHAR(24), s_dist_04 CHAR(24),
        s_dist_05 CHAR(24), s_dist_06 CHAR(24), s_dist_07 CHAR(24), s_dist_08 CHAR(24),
        s_dist_09 CHAR(24), s_dist_10 CHAR(24));
      """;

  static final String KEYS =
      """
      ALTER TABLE warehouse ADD PRIMARY KEY (w_id);
      ALTER TABLE district ADD PRIMARY KEY (d_w_id, d_id);
      ALTER TABLE customer ADD PRIMARY KEY (c_w_id, c_d_id, c_id);
      ALTER TABLE orders ADD PRIMARY KEY (o_w_id, o_d_id, o_id);
      ALTER TABLE new_order ADD CONSTRAINT new_order_key PRIMARY KEY (no_w_id, no_d_id, no_o_id);
      ALTER TABLE order_line
        ADD CONSTRAINT order_line_key PRIMARY KEY (ol_w_id, ol_d_id, ol_o_id, ol_number);
      ALTER TABLE item ADD PRIMARY KEY (i_id);
      ALTER TABLE stock ADD CONSTRAINT stock_key PRIMARY KEY (s_w_id, s_i_id);
      CREATE INDEX customer_name ON customer (c_w_id, c_d_id, c_last, c_first, c_id);
      CREATE INDEX newest_order ON orders (o_w_id, o_d_id, o_c_id, o_id DESC);
      """;

  private Schema() {}
}
