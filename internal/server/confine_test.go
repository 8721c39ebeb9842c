package server

import (
	"os"
	"path/filepath"
	"testing"
)

// startConfined has an allowed folder, a private one, and a table of the owner's in a third.
func startConfined(t *testing.T) *client {
	s := start(t, func(dir string, config *Config) { config.Confinement.Paths = []string{filepath.Join(dir, "allowed")} })
	s.runAsOwner(`INSERT OVERWRITE DIRECTORY 'DIR/private' STORED AS PARQUET SELECT 'secret' s;
		INSERT OVERWRITE DIRECTORY 'DIR/allowed/open' STORED AS PARQUET SELECT 'open' s;
		CREATE EXTERNAL TABLE owned (s STRING) PARTITIONED BY (p INT) STORED AS PARQUET LOCATION 'DIR/owned';
		INSERT INTO owned PARTITION (p=1) VALUES ('owned');
		CREATE TABLE t (s STRING) STORED AS PARQUET`)
	secrets, err := filepath.Glob(filepath.Join(s.dir, "private", "*"))
	check(t, err)
	check(t, os.Mkdir(filepath.Join(s.dir, "allowed", "holder"), 0o755))
	check(t, os.Symlink(secrets[0], filepath.Join(s.dir, "allowed", "holder", "file.parquet")))
	check(t, os.Symlink("../private", filepath.Join(s.dir, "allowed", "link")))
	check(t, os.Symlink("../private", filepath.Join(s.dir, "warehouse", "linked")))
	check(t, os.WriteFile(filepath.Join(s.dir, "lines.txt"), []byte("secret\n"), 0o644))
	t.Cleanup(func() {
		if left, _ := filepath.Glob(filepath.Join(s.dir, "private", "*")); len(left) != 1 || left[0] != secrets[0] {
			t.Errorf("the private folder now holds %v", left)
		}
	})
	return s.connect()
}

func TestClientsReachWhatIsAllowed(t *testing.T) {
	c := startConfined(t)
	c.wantRows("SELECT s FROM parquet.`DIR/allowed/open`", "open")
	c.wantRows("INSERT OVERWRITE TABLE owned PARTITION (p) SELECT 'new', 2")
	c.wantRows("ALTER TABLE owned ADD PARTITION (p=3) LOCATION 'DIR/allowed/open'")
	c.wantRows("ANALYZE TABLE owned COMPUTE STATISTICS FOR COLUMNS")
	c.wantRows("SELECT s FROM owned ORDER BY p", "owned", "new", "open")
	c.wantRows("INSERT OVERWRITE DIRECTORY 'DIR/allowed/out/deep' STORED AS PARQUET SELECT 'out' s")
	c.wantRows("LOAD DATA INPATH 'DIR/allowed/out/deep' INTO TABLE t")
	c.wantRows("ALTER TABLE t RENAME TO u")
	c.wantRows("SELECT s FROM u", "out")
	c.wantRows("DROP TABLE u")
	c.wantRows("DROP TABLE owned")
	c.wantRows("SET hive.cbo.enable=false")
}

func TestClientsReachNoOtherFile(t *testing.T) {
	c := startConfined(t)
	for _, statement := range []string{
		"SELECT * FROM parquet.`DIR/private`",
		"SELECT * FROM parquet.`DIR/nothing`",
		"SELECT * FROM parquet.`file://DIR/private`",
		"SELECT * FROM parquet.`DIR/allowed/../private`",
		"SELECT * FROM parquet.`DIR/allowed-not`",
		"SELECT * FROM parquet.`DIR/*/part*`",
		"SELECT * FROM parquet.`DIR/allowed/l*`",
		"SELECT * FROM parquet.`DIR/allowed/link`",
		"SELECT * FROM parquet.`DIR/allowed/holder`",
		"SELECT * FROM parquet.`hdfs://127.0.0.1:1/private`",
		"SELECT * FROM csv.`DIR/lines.txt`",
		"SELECT in_file('secret', 'DIR/lines.txt')",
		"CREATE EXTERNAL TABLE x (s STRING) LOCATION 'DIR/private'",
		"CREATE TEMPORARY EXTERNAL TABLE x (s STRING) LOCATION 'DIR/allowed/link'",
		"CREATE EXTERNAL TABLE x LIKE FILE PARQUET 'DIR/private'",
		"CREATE TABLE x STORED AS AVRO TBLPROPERTIES ('avro.schema.url'='DIR/lines.txt')",
		"CREATE TABLE linked (s STRING)",
		"CREATE DATABASE x LOCATION 'DIR/private'",
		"ALTER TABLE t SET LOCATION 'DIR/private'",
		"ALTER TABLE owned ADD PARTITION (p=9) LOCATION '../private'",
		"ALTER TABLE owned PARTITION (p=1) SET LOCATION 'DIR/private'",
		"LOAD DATA LOCAL INPATH 'DIR/private' INTO TABLE t",
		"LOAD DATA INPATH 'DIR/allowed/holder' INTO TABLE t",
		"INSERT OVERWRITE LOCAL DIRECTORY 'DIR/private' SELECT 1",
		"INSERT OVERWRITE DIRECTORY 'DIR/allowed/link/below' SELECT 1",
		"INSERT OVERWRITE DIRECTORY 'DIR/warehouse/.minihive/journal/x' SELECT 1",
		"LOAD DATA INPATH 'DIR/warehouse/.minihive/catalog.db' INTO TABLE t",
	} {
		c.wantError(statement, "permission denied")
	}
	c.wantRows("SHOW TABLES", "owned", "t")
}

func TestClientsReachNoCodeOrEnvironment(t *testing.T) {
	t.Setenv("MADE_UP", "secret")
	c := startConfined(t)
	for _, statement := range []string{
		"SELECT TRANSFORM ('x') USING 'cat'", "ADD JAR DIR/allowed/x.jar", "ADD FILE DIR/lines.txt",
		"CREATE FUNCTION f AS 'a.B'", "SELECT reflect('java.lang.System', 'getenv', 'MADE_UP')",
	} {
		c.wantError(statement, "--allow-code")
	}
	for _, statement := range []string{
		"SOURCE DIR/lines.txt", "dfs -cat DIR/lines.txt", "!ls",
		"SET minihive.allow.code=true", "SET hiveconf:minihive.location.map=/a=/b", "SET minihive.spill.dir=DIR/private",
		"SET hive.metastore.uris=thrift://127.0.0.1:1", "SET hive.added.files.path=DIR/lines.txt", "SET minihive.memory.limit=1GB",
	} {
		c.wantError(statement, "a client of the server cannot")
	}
	c.wantRows("SELECT '${env:MADE_UP}', '${system:user.dir}'", "${env:MADE_UP} | ${system:user.dir}")
	c.wantRows("SET env:MADE_UP", "env:MADE_UP is undefined")
	c.wantRows("RESET -d minihive.allow.code")
	c.wantRows("RESET")
	c.wantError("SELECT TRANSFORM ('x') USING 'cat'", "--allow-code")
	if _, err := c.dial("ann", "", map[string]string{"set:hiveconf:minihive.allow.code": "true"}); err == nil {
		t.Error("a client's address turned code on")
	}

	trusting := start(t, func(_ string, config *Config) { config.Confinement.AllowCode = true }).connect()
	trusting.wantRows("SELECT TRANSFORM ('x') USING 'cat' AS (s)", "x")
}
