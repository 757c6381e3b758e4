/** A key-value store on nvlog. */
module io.nvlog.example.kv {
  requires io.nvlog;

  exports io.nvlog.example.kv;
}
