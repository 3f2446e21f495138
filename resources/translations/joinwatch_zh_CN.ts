<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
    <name>joinwatch::ChartStack</name>
    <message>
        <source>Third chart</source>
        <translation>第三张图表</translation>
    </message>
</context>
<context>
    <name>joinwatch::CheckPage</name>
    <message>
        <source>… and %1 more</source>
        <translation>…另有 %1 项</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Change…</source>
        <translation>更改…</translation>
    </message>
    <message>
        <source>File</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>Copy all</source>
        <translation>全部复制</translation>
    </message>
    <message>
        <source>Check again</source>
        <translation>重新检查</translation>
    </message>
    <message>
        <source>Findings</source>
        <translation>检查结果</translation>
    </message>
    <message>
        <source>Doctor</source>
        <translation>配置检查</translation>
    </message>
</context>
<context>
    <name>joinwatch::Dashboard</name>
    <message>
        <source>Now: %1</source>
        <translation>当前：%1</translation>
    </message>
    <message>
        <source>Join map</source>
        <translation>关联图</translation>
    </message>
</context>
<context>
    <name>joinwatch::Desktop</name>
    <message>
        <source>Pipelines and recordings (*.toml *.jwrec);;All files (*)</source>
        <translation>链路和录制文件 (*.toml *.jwrec);;所有文件 (*)</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>Open binlog files</source>
        <translation>打开 binlog 文件</translation>
    </message>
    <message>
        <source>No longer watching %1.</source>
        <translation>已停止监视 %1。</translation>
    </message>
</context>
<context>
    <name>joinwatch::DetailsPanel</name>
    <message>
        <source>Details</source>
        <translation>详情</translation>
    </message>
    <message>
        <source>Transactions (%1 open)</source>
        <translation>事务（%1 个未提交）</translation>
    </message>
</context>
<context>
    <name>joinwatch::ExportControls</name>
    <message>
        <source>Nothing was saved: the edited ticket lacks the latest figures or masking. Check it, and save from there.</source>
        <translation>未保存任何内容：修改过的工单不含最新的数据或脱敏设置。请检查工单，并在那里保存。</translation>
    </message>
</context>
<context>
    <name>joinwatch::Exporter</name>
    <message>
        <source>Could not save %1: %2</source>
        <translation>无法保存 %1：%2</translation>
    </message>
    <message>
        <source>Could not create a folder in %1.</source>
        <translation>无法在 %1 中创建文件夹。</translation>
    </message>
    <message>
        <source>The picture is on the clipboard.</source>
        <translation>图片已复制到剪贴板。</translation>
    </message>
    <message>
        <source>Save the ticket, picture and series in a new folder in…</source>
        <translation>选择位置，将工单、图片和时序数据存入新文件夹</translation>
    </message>
    <message>
        <source>Save the incident, with key values masked</source>
        <translation>保存故障现场（键值已脱敏）</translation>
    </message>
    <message>
        <source>Save the incident, unmasked</source>
        <translation>保存故障现场（未脱敏）</translation>
    </message>
    <message>
        <source>Save the picture</source>
        <translation>保存图片</translation>
    </message>
    <message>
        <source>Saved %1</source>
        <translation>已保存 %1</translation>
    </message>
    <message>
        <source>Save the report, as .pdf or .md</source>
        <translation>保存报告（.pdf 或 .md）</translation>
    </message>
    <message>
        <source>Save as CSV</source>
        <translation>保存为 CSV</translation>
    </message>
</context>
<context>
    <name>joinwatch::FieldsPanel</name>
    <message>
        <source>Fields</source>
        <translation>字段</translation>
    </message>
    <message>
        <source>Column</source>
        <translation>列</translation>
    </message>
    <message>
        <source>Field</source>
        <translation>字段</translation>
    </message>
    <message>
        <source>From</source>
        <translation>来源</translation>
    </message>
    <message>
        <source>Learn</source>
        <translation>学习</translation>
    </message>
    <message>
        <source>Holds a sample of documents against their rows, to see which field has which column.</source>
        <translation>将抽样的文档与其行对照，以确定哪个字段对应哪一列。</translation>
    </message>
    <message>
        <source>Which field holds which column</source>
        <translation>字段与列的对应关系</translation>
    </message>
    <message>
        <source>Empty: learned from the documents</source>
        <translation>留空：从文档中学习</translation>
    </message>
    <message>
        <source>Compared</source>
        <translation>是否比对</translation>
    </message>
    <message>
        <source>Yes</source>
        <translation>是</translation>
    </message>
    <message>
        <source>No: the sync computes the field</source>
        <translation>否：该字段由同步任务计算</translation>
    </message>
    <message>
        <source>not compared</source>
        <translation>不比对</translation>
    </message>
    <message>
        <source>pipeline</source>
        <translation>链路</translation>
    </message>
    <message>
        <source>no field fits</source>
        <translation>没有匹配的字段</translation>
    </message>
    <message>
        <source>learned</source>
        <translation>已学习</translation>
    </message>
</context>
<context>
    <name>joinwatch::HistogramView</name>
    <message>
        <source>How many keys join each number N of primary rows, on a logarithmic scale. Click a table on the join map to see its keys.</source>
        <translation>关联 N 个主表行的键各有多少，对数坐标。点击关联图中的表可查看它的键。</translation>
    </message>
</context>
<context>
    <name>joinwatch::HttpClient</name>
    <message>
        <source>%1 did not answer within %2 s.</source>
        <translation>%1 在 %2 秒内没有响应。</translation>
    </message>
    <message>
        <source>The value for the header %1 holds a line break.</source>
        <translation>请求头 %1 的值含有换行。</translation>
    </message>
    <message>
        <source>tls_ca or tls_fingerprint is set, but the address does not start with https://.</source>
        <translation>已设置 tls_ca 或 tls_fingerprint，但地址不以 https:// 开头。</translation>
    </message>
    <message>
        <source>No PEM certificate can be read from %1 (tls_ca).</source>
        <translation>无法从 %1（tls_ca）读取 PEM 证书。</translation>
    </message>
    <message>
        <source>The certificate of %1 is not trusted: %2. Set tls_ca to its authority&apos;s file or, if you know this certificate, tls_fingerprint = &quot;%3&quot;.</source>
        <translation>%1 的证书不受信任：%2。请将 tls_ca 设为其 CA 文件；若您认可此证书，也可设置 tls_fingerprint = &quot;%3&quot;。</translation>
    </message>
    <message>
        <source>The certificate of %1 is not the pinned one: its SHA-256 fingerprint is %2.</source>
        <translation>%1 的证书与固定证书不同：其 SHA-256 指纹为 %2。</translation>
    </message>
    <message>
        <source>The reply of %1 is over the limit of %2 MB.</source>
        <translation>%1 的响应超过了 %2 MB 的上限。</translation>
    </message>
    <message>
        <source>%1 cannot be reached: %2.</source>
        <translation>无法连接 %1：%2。</translation>
    </message>
    <message>
        <source>%1 redirects to %2. JoinWatch follows no redirect: give it the final address.</source>
        <translation>%1 重定向到 %2。JoinWatch 不跟随重定向，请填写最终地址。</translation>
    </message>
    <message>
        <source>The wait for %1 was cancelled.</source>
        <translation>对 %1 的等待已取消。</translation>
    </message>
</context>
<context>
    <name>joinwatch::JoinEditor</name>
    <message>
        <source>foreign key</source>
        <translation>外键</translation>
    </message>
    <message>
        <source>column name</source>
        <translation>列名</translation>
    </message>
    <message>
        <source>you</source>
        <translation>手动添加</translation>
    </message>
    <message>
        <source>pipeline</source>
        <translation>链路</translation>
    </message>
    <message>
        <source>Joins</source>
        <translation>关联</translation>
    </message>
    <message>
        <source>Table</source>
        <translation>表</translation>
    </message>
    <message>
        <source>Joined on</source>
        <translation>关联条件</translation>
    </message>
    <message>
        <source>Index</source>
        <translation>索引</translation>
    </message>
    <message>
        <source>From</source>
        <translation>来源</translation>
    </message>
    <message>
        <source>Add a join</source>
        <translation>添加关联</translation>
    </message>
    <message>
        <source>Joins another table to the selected one.</source>
        <translation>将另一张表关联到所选的表。</translation>
    </message>
    <message>
        <source>Tick the tables that the documents are joined to</source>
        <translation>勾选文档所关联的表</translation>
    </message>
    <message>
        <source>sellers, sellers_* or other_db.sellers</source>
        <translation>sellers、sellers_* 或 other_db.sellers</translation>
    </message>
    <message>
        <source>Foreign key</source>
        <translation>外键</translation>
    </message>
    <message>
        <source>Key</source>
        <translation>键</translation>
    </message>
    <message>
        <source>Its primary key</source>
        <translation>默认为其主键</translation>
    </message>
    <message>
        <source>Synced columns</source>
        <translation>同步字段</translation>
    </message>
    <message>
        <source>Optional: those that search uses</source>
        <translation>可选：搜索用到的列</translation>
    </message>
    <message>
        <source>Filter</source>
        <translation>过滤条件</translation>
    </message>
    <message>
        <source>%1 as %2</source>
        <translation>%1（别名 %2）</translation>
    </message>
    <message>
        <source>primary table</source>
        <translation>主表</translation>
    </message>
    <message>
        <source>does not fit</source>
        <translation>不匹配</translation>
    </message>
    <message>
        <source>No index serves this join, so its fan-out comes from a slow pass over the table. The last step shows the fix.</source>
        <translation>此关联没有可用索引，扇出只能靠慢速扫表得出。最后一步会给出修复方法。</translation>
    </message>
    <message>
        <source>yes</source>
        <translation>有</translation>
    </message>
    <message>
        <source>none</source>
        <translation>无</translation>
    </message>
    <message>
        <source>Primary rows for each row of this table, by the server&apos;s estimates. The limit is %1.</source>
        <translation>此表每行对应的主表行数，依据服务器的估算。上限为 %1。</translation>
    </message>
    <message>
        <source>%1 : 1</source>
        <translation>%1 : 1</translation>
    </message>
    <message>
        <source>Ratio, about</source>
        <translation>行数比（约）</translation>
    </message>
    <message>
        <source>Sample</source>
        <translation>抽样</translation>
    </message>
    <message>
        <source>The parent table&apos;s columns that equal the key</source>
        <translation>父表中与该键相等的列</translation>
    </message>
    <message>
        <source>Optional: state IN (1, 2) AND gone IS NULL</source>
        <translation>可选：state IN (1, 2) AND gone IS NULL</translation>
    </message>
    <message>
        <source>Id prefix</source>
        <translation>ID 前缀</translation>
    </message>
    <message>
        <source>Optional: before the key in a document&apos;s id</source>
        <translation>可选：文档 ID 中位于键之前的部分</translation>
    </message>
    <message>
        <source>Id separator</source>
        <translation>ID 分隔符</translation>
    </message>
    <message>
        <source>Optional: between the key&apos;s columns; &quot;&quot; for none</source>
        <translation>可选：键的各列之间的字符；&quot;&quot; 表示没有</translation>
    </message>
    <message>
        <source>Join</source>
        <translation>关联</translation>
    </message>
    <message>
        <source>Left: the parent is synced with or without a row here</source>
        <translation>左连接：无论此表有无对应行，父表都会同步</translation>
    </message>
    <message>
        <source>Inner: only with a row here</source>
        <translation>内连接：仅当此表有对应行</translation>
    </message>
    <message>
        <source>%1, inner</source>
        <translation>%1，内连接</translation>
    </message>
    <message>
        <source>%1 of %2</source>
        <translation>%2 中的 %1</translation>
    </message>
    <message>
        <source>Of the values in the first and last rows, so many name a row of the other table.</source>
        <translation>在最前和最后若干行的取值中，有这么多能对应到另一张表的行。</translation>
    </message>
</context>
<context>
    <name>joinwatch::JoinMap</name>
    <message>
        <source>Join map</source>
        <translation>关联图</translation>
    </message>
</context>
<context>
    <name>joinwatch::LayoutOffer</name>
    <message>
        <source>Database: %1</source>
        <translation>数据库：%1</translation>
    </message>
    <message>
        <source>Inner join: %1, on %2</source>
        <translation>内连接：%1，条件为 %2</translation>
    </message>
    <message>
        <source>Joined: %1, on %2</source>
        <translation>附表：%1，关联条件 %2</translation>
    </message>
    <message>
        <source>Primary table: %1</source>
        <translation>主表：%1</translation>
    </message>
    <message>
        <source>Filter: %1</source>
        <translation>过滤条件：%1</translation>
    </message>
    <message>
        <source>Synced columns: %1</source>
        <translation>同步字段：%1</translation>
    </message>
    <message>
        <source>Index: %1</source>
        <translation>索引：%1</translation>
    </message>
    <message>
        <source>Use this layout</source>
        <translation>使用此结构</translation>
    </message>
    <message>
        <source>Imported layout</source>
        <translation>导入的结构</translation>
    </message>
    <message>
        <source>Replace the tables with this layout</source>
        <translation>用此结构替换现有的表</translation>
    </message>
</context>
<context>
    <name>joinwatch::MainWindow</name>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>%1 · %2 – JoinWatch</source>
        <translation>%1 · %2 – JoinWatch</translation>
    </message>
    <message>
        <source>%1 · %2 (replay) – JoinWatch</source>
        <translation>%1 · %2（回放） – JoinWatch</translation>
    </message>
    <message>
        <source>Other pipelines: %1</source>
        <translation>其他链路：%1</translation>
    </message>
</context>
<context>
    <name>joinwatch::NoticeBar</name>
    <message>
        <source>Notices</source>
        <translation>通知</translation>
    </message>
    <message>
        <source>Hide notes</source>
        <translation>收起提示</translation>
    </message>
    <message>
        <source>1 note</source>
        <translation>1 条提示</translation>
    </message>
    <message>
        <source>%1 notes</source>
        <translation>%1 条提示</translation>
    </message>
</context>
<context>
    <name>joinwatch::NoticeRow</name>
    <message>
        <source>History read</source>
        <translation>历史读取进度</translation>
    </message>
</context>
<context>
    <name>joinwatch::OverviewPage</name>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>关闭</translation>
    </message>
</context>
<context>
    <name>joinwatch::PasswordPrompt</name>
    <message>
        <source>Log in</source>
        <translation>登录</translation>
    </message>
    <message>
        <source>AccessKey id</source>
        <translation>AccessKey ID</translation>
    </message>
    <message>
        <source>AccessKey secret</source>
        <translation>AccessKey Secret</translation>
    </message>
    <message>
        <source>Password</source>
        <translation>密码</translation>
    </message>
</context>
<context>
    <name>joinwatch::PastePanel</name>
    <message>
        <source>Its tables, joins and filters show here. Nothing changes until you confirm.</source>
        <translation>其中的表、关联和过滤条件会显示在这里。确认之前不会做任何更改。</translation>
    </message>
    <message>
        <source>The sync&apos;s SQL</source>
        <translation>同步任务的 SQL</translation>
    </message>
    <message>
        <source>It is never run, and no password in it is kept.</source>
        <translation>不会执行它，也不会保留其中的任何密码。</translation>
    </message>
    <message>
        <source>Read it</source>
        <translation>读取</translation>
    </message>
    <message>
        <source>Paste a SELECT, a Canal adapter mapping or a Logstash pipeline</source>
        <translation>粘贴 SELECT、Canal 适配器映射或 Logstash 管道</translation>
    </message>
    <message>
        <source>Join layout</source>
        <translation>表关联结构</translation>
    </message>
</context>
<context>
    <name>joinwatch::PictureDialog</name>
    <message>
        <source>Export a picture</source>
        <translation>导出图片</translation>
    </message>
    <message>
        <source>The dashboard</source>
        <translation>仪表盘</translation>
    </message>
    <message>
        <source>As the window</source>
        <translation>与窗口一致</translation>
    </message>
    <message>
        <source>Light</source>
        <translation>浅色</translation>
    </message>
    <message>
        <source>Dark</source>
        <translation>深色</translation>
    </message>
    <message>
        <source>Preview</source>
        <translation>预览</translation>
    </message>
    <message>
        <source>S&amp;how</source>
        <translation>内容(&amp;H)</translation>
    </message>
    <message>
        <source>&amp;Format</source>
        <translation>格式(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;Width</source>
        <translation>宽度(&amp;W)</translation>
    </message>
    <message>
        <source>H&amp;eight</source>
        <translation>高度(&amp;E)</translation>
    </message>
    <message>
        <source>Sc&amp;ale</source>
        <translation>倍率(&amp;A)</translation>
    </message>
    <message>
        <source>&amp;Theme</source>
        <translation>主题(&amp;T)</translation>
    </message>
    <message>
        <source>&amp;Copy</source>
        <translation>复制(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;Save…</source>
        <translation>保存(&amp;S)…</translation>
    </message>
    <message>
        <source>&amp;Mask keys, accounts and SQL literals</source>
        <translation>对键值、账号和 SQL 字面量脱敏(&amp;M)</translation>
    </message>
</context>
<context>
    <name>joinwatch::PipelinesWindow</name>
    <message>
        <source>%1 · %2 – JoinWatch</source>
        <translation>%1 · %2 – JoinWatch</translation>
    </message>
</context>
<context>
    <name>joinwatch::PlanDialog</name>
    <message>
        <source>Statement</source>
        <translation>语句</translation>
    </message>
    <message>
        <source>&amp;Price it</source>
        <translation>评估(&amp;P)</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>&amp;Save the paced script…</source>
        <translation>保存限速脚本(&amp;S)…</translation>
    </message>
    <message>
        <source>Plan an UPDATE or DELETE</source>
        <translation>评估 UPDATE 或 DELETE</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>The statement is never sent. Only its conditions are, in read-only queries.</source>
        <translation>语句本身不会发送，只有其条件会用于只读查询。</translation>
    </message>
    <message>
        <source>Cancelled.</source>
        <translation>已取消。</translation>
    </message>
    <message>
        <source>Finding its rows: %1 so far.</source>
        <translation>正在查找涉及的行：已找到 %1 行。</translation>
    </message>
    <message>
        <source>Save the paced script</source>
        <translation>保存限速脚本</translation>
    </message>
</context>
<context>
    <name>joinwatch::RequestPanel</name>
    <message>
        <source>%1 to %2</source>
        <translation>%1到 %2</translation>
    </message>
    <message>
        <source>Under %1 TPS, this range&apos;s primary changes wait at worst %2, and secondary ones %3.</source>
        <translation>上限为 %1 TPS 时，此范围内主表变更最多等待 %2，附表变更最多等待 %3。</translation>
    </message>
    <message>
        <source>The writer&apos;s capacity is taken as %1 TPS.</source>
        <translation>写入能力按 %1 TPS 计算。</translation>
    </message>
    <message>
        <source>The writer&apos;s capacity is assumed to be %1 (dashed) to %2 TPS.</source>
        <translation>假设写入能力为 %1（虚线）到 %2 TPS。</translation>
    </message>
    <message>
        <source>Keep fresh</source>
        <translation>时效优先</translation>
    </message>
    <message>
        <source>Primary changes</source>
        <translation>主表变更</translation>
    </message>
    <message>
        <source>Secondary changes</source>
        <translation>附表变更</translation>
    </message>
    <message>
        <source>Ask for</source>
        <translation>申请</translation>
    </message>
    <message>
        <source>What JoinWatch recommends</source>
        <translation>按 JoinWatch 建议</translation>
    </message>
    <message>
        <source>A raise</source>
        <translation>提高上限</translation>
    </message>
    <message>
        <source>A cap</source>
        <translation>降低上限</translation>
    </message>
    <message>
        <source>On your side:</source>
        <translation>您可以采取的措施：</translation>
    </message>
    <message>
        <source>Triggered limit</source>
        <translation>触发更新上限</translation>
    </message>
    <message>
        <source> TPS</source>
        <translation> TPS</translation>
    </message>
    <message>
        <source>Triggered &amp;limit</source>
        <translation>触发更新上限(&amp;L)</translation>
    </message>
    <message>
        <source>For an earlier incident, select its range on the charts and refresh the figures.</source>
        <translation>若要处理更早的故障，请在图表上选取其时间范围，然后刷新数据。</translation>
    </message>
    <message>
        <source>To stay within the limits:</source>
        <translation>要保持在上限之内：</translation>
    </message>
</context>
<context>
    <name>joinwatch::RowsView</name>
    <message>
        <source>Copy as text</source>
        <translation>复制为文本</translation>
    </message>
</context>
<context>
    <name>joinwatch::SearchPage</name>
    <message>
        <source>Search side</source>
        <translation>搜索端</translation>
    </message>
    <message>
        <source>None</source>
        <translation>无</translation>
    </message>
    <message>
        <source>Alibaba Cloud OpenSearch</source>
        <translation>阿里云 OpenSearch</translation>
    </message>
    <message>
        <source>Optional. With it, JoinWatch also shows the writes that arrive and how stale search really is.</source>
        <translation>可选。配置后，JoinWatch 还会显示已写入量和搜索端的实际延迟。</translation>
    </message>
    <message>
        <source>OpenSearch</source>
        <translation>OpenSearch</translation>
    </message>
    <message>
        <source>URL</source>
        <translation>URL</translation>
    </message>
    <message>
        <source>Index or alias</source>
        <translation>索引或别名</translation>
    </message>
    <message>
        <source>User</source>
        <translation>用户名</translation>
    </message>
    <message>
        <source>Empty if it has no login</source>
        <translation>无需登录则留空</translation>
    </message>
    <message>
        <source>Password</source>
        <translation>密码</translation>
    </message>
    <message>
        <source>Never written to the pipeline</source>
        <translation>不会写入链路文件</translation>
    </message>
    <message>
        <source>Password variable</source>
        <translation>密码变量</translation>
    </message>
    <message>
        <source>Its name in the environment</source>
        <translation>环境变量名</translation>
    </message>
    <message>
        <source>CA certificate</source>
        <translation>CA 证书</translation>
    </message>
    <message>
        <source>The system&apos;s</source>
        <translation>默认用系统证书</translation>
    </message>
    <message>
        <source>Pinned fingerprint</source>
        <translation>固定指纹</translation>
    </message>
    <message>
        <source>SHA-256</source>
        <translation>SHA-256</translation>
    </message>
    <message>
        <source>Measure freshness, with a few small searches each second</source>
        <translation>测量时效（每秒执行几次轻量搜索）</translation>
    </message>
    <message>
        <source>Region</source>
        <translation>地域</translation>
    </message>
    <message>
        <source>Profile</source>
        <translation>Profile</translation>
    </message>
    <message>
        <source>Optional: in ~/.aliyun/config.json</source>
        <translation>可选：见 ~/.aliyun/config.json</translation>
    </message>
    <message>
        <source>AccessKey id</source>
        <translation>AccessKey ID</translation>
    </message>
    <message>
        <source>Only without a profile or variables</source>
        <translation>没有 profile 或环境变量时才需要</translation>
    </message>
    <message>
        <source>AccessKey secret</source>
        <translation>AccessKey Secret</translation>
    </message>
    <message>
        <source>Endpoint</source>
        <translation>接入点</translation>
    </message>
    <message>
        <source>Optional: replaces the public hosts</source>
        <translation>可选：代替公网地址</translation>
    </message>
    <message>
        <source>List</source>
        <translation>列出应用</translation>
    </message>
    <message>
        <source>Application</source>
        <translation>应用</translation>
    </message>
    <message>
        <source>Measure freshness by searching, which spends quota</source>
        <translation>通过搜索测量时效（会消耗配额）</translation>
    </message>
    <message>
        <source>The application knows its tables, joins and filters. Import shows them here, and changes nothing until you confirm.</source>
        <translation>应用中已有表、关联和过滤条件。导入后会显示在这里，确认之前不做任何更改。</translation>
    </message>
    <message>
        <source>Import</source>
        <translation>导入</translation>
    </message>
    <message>
        <source>Join layout</source>
        <translation>表关联结构</translation>
    </message>
    <message>
        <source>OpenSearch or Elasticsearch</source>
        <translation>OpenSearch 或 Elasticsearch</translation>
    </message>
    <message>
        <source>API key variable</source>
        <translation>API 密钥变量</translation>
    </message>
    <message>
        <source>For Elasticsearch, in place of a user</source>
        <translation>用于 Elasticsearch，代替用户</translation>
    </message>
    <message>
        <source>AWS region</source>
        <translation>AWS 区域</translation>
    </message>
    <message>
        <source>Signs requests for Amazon, in place of a user</source>
        <translation>为 Amazon 的请求签名，代替用户</translation>
    </message>
    <message>
        <source>Allow a login over plain HTTP, where others can read it</source>
        <translation>允许通过明文 HTTP 登录（他人可以读到）</translation>
    </message>
    <message>
        <source>Use the private hosts, from inside the region</source>
        <translation>在地域内部使用内网地址</translation>
    </message>
</context>
<context>
    <name>joinwatch::SearchSource</name>
    <message>
        <source>The search side did not answer in time for the last reading.</source>
        <translation>上次读取时搜索端响应超时。</translation>
    </message>
</context>
<context>
    <name>joinwatch::SettingsForm</name>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message>
        <source>Browse for %1</source>
        <translation>浏览：%1</translation>
    </message>
</context>
<context>
    <name>joinwatch::SetupController</name>
    <message>
        <source>The keychain did not take the password, so JoinWatch will ask for it next time: %1</source>
        <translation>密码未能存入密钥环，JoinWatch 下次会再询问：%1</translation>
    </message>
</context>
<context>
    <name>joinwatch::SetupDialog</name>
    <message>
        <source>Back</source>
        <translation>上一步</translation>
    </message>
    <message>
        <source>Save and watch</source>
        <translation>保存并监控</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
    <message>
        <source>New pipeline</source>
        <translation>新建链路</translation>
    </message>
    <message>
        <source>Edit %1</source>
        <translation>编辑 %1</translation>
    </message>
    <message>
        <source>1  Connect</source>
        <translation>1  连接</translation>
    </message>
    <message>
        <source>2  Tables</source>
        <translation>2  表</translation>
    </message>
    <message>
        <source>3  Search</source>
        <translation>3  搜索端</translation>
    </message>
    <message>
        <source>4  Limits</source>
        <translation>4  上限</translation>
    </message>
    <message>
        <source>5  Check</source>
        <translation>5  检查</translation>
    </message>
    <message>
        <source>Steps</source>
        <translation>步骤</translation>
    </message>
    <message>
        <source>The pipeline has this layout now. The Tables step shows its ratios and indexes.</source>
        <translation>链路已采用此结构。行数比和索引见“表”这一步。</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Connect</source>
        <translation>连接</translation>
    </message>
    <message>
        <source>Next</source>
        <translation>下一步</translation>
    </message>
    <message>
        <source>Save the pipeline as</source>
        <translation>链路另存为</translation>
    </message>
    <message>
        <source>Pipelines (*.toml)</source>
        <translation>链路文件 (*.toml)</translation>
    </message>
    <message>
        <source>Connecting…</source>
        <translation>正在连接…</translation>
    </message>
    <message>
        <source>Reading the schema…</source>
        <translation>正在读取表结构…</translation>
    </message>
    <message>
        <source>Reading the joins&apos; ratios and indexes…</source>
        <translation>正在读取各关联的行数比和索引…</translation>
    </message>
    <message>
        <source>Asking Alibaba Cloud…</source>
        <translation>正在查询阿里云…</translation>
    </message>
    <message>
        <source>Checking…</source>
        <translation>正在检查…</translation>
    </message>
    <message>
        <source>Saving…</source>
        <translation>正在保存…</translation>
    </message>
    <message>
        <source>Pin this certificate</source>
        <translation>固定此证书</translation>
    </message>
    <message>
        <source>Connected to %1, but this account can see no database. It needs SELECT on the tables to watch.</source>
        <translation>已连接到 %1，但此账号看不到任何数据库。它需要待监控表的 SELECT 权限。</translation>
    </message>
    <message>
        <source>Connected to %1. Choose the database.</source>
        <translation>已连接到 %1。请选择数据库。</translation>
    </message>
    <message>
        <source>This account can see no table in %1.</source>
        <translation>此账号在 %1 中看不到任何表。</translation>
    </message>
    <message>
        <source>Pick the primary table, and JoinWatch proposes its joins.</source>
        <translation>选择主表后，JoinWatch 会推荐其关联。</translation>
    </message>
    <message>
        <source>Give the new join its table and its foreign key, or untick it.</source>
        <translation>请为新关联填写表和外键，或取消勾选。</translation>
    </message>
    <message>
        <source>Tick only the joins that the sync really makes: each one adds triggered writes.</source>
        <translation>只勾选同步任务实际使用的关联：每个关联都会增加触发更新。</translation>
    </message>
    <message>
        <source>No foreign key or column name suggests a join. Add any that the sync makes.</source>
        <translation>未能从外键或列名推断出关联。请添加同步任务使用的关联。</translation>
    </message>
    <message>
        <source>This account has no application in %1.</source>
        <translation>此账号在 %1 没有应用。</translation>
    </message>
    <message>
        <source>Applications found: %1. Pick one, and import its layout.</source>
        <translation>找到 %1 个应用。请选择一个并导入其结构。</translation>
    </message>
    <message>
        <source>Read the layout through. The pipeline changes only when you use it.</source>
        <translation>请核对此结构。点击使用后链路才会更改。</translation>
    </message>
    <message>
        <source>Save as…</source>
        <translation>另存为…</translation>
    </message>
    <message>
        <source>Replace</source>
        <translation>替换</translation>
    </message>
    <message>
        <source>The authority&apos;s certificate</source>
        <translation>证书颁发机构的证书</translation>
    </message>
    <message>
        <source>Certificates (*.pem *.crt);;All files (*)</source>
        <translation>证书 (*.pem *.crt);;所有文件 (*)</translation>
    </message>
    <message>
        <source>Connect without TLS</source>
        <translation>不使用 TLS 连接</translation>
    </message>
    <message>
        <source>Choose the CA file…</source>
        <translation>选择 CA 文件…</translation>
    </message>
    <message>
        <source>Reading the SQL&apos;s tables…</source>
        <translation>正在读取 SQL 涉及的表…</translation>
    </message>
    <message>
        <source>Holding documents against their rows…</source>
        <translation>正在将文档与其行对照…</translation>
    </message>
    <message>
        <source>JoinWatch learns these again each time. Name a field only where it is wrong.</source>
        <translation>JoinWatch 每次都会重新学习。只需在有误之处指定字段。</translation>
    </message>
</context>
<context>
    <name>joinwatch::StartPage</name>
    <message>
        <source>Recent</source>
        <translation>最近打开</translation>
    </message>
    <message>
        <source>Name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>Kind</source>
        <translation>类型</translation>
    </message>
    <message>
        <source>File</source>
        <translation>文件</translation>
    </message>
    <message>
        <source>Last opened</source>
        <translation>上次打开</translation>
    </message>
    <message>
        <source>JoinWatch</source>
        <translation>JoinWatch</translation>
    </message>
    <message>
        <source>See why search is stale: update rates and join fan-out between MySQL and OpenSearch, against the sync&apos;s limits.</source>
        <translation>查明搜索数据为何滞后：对照同步上限，查看 MySQL 与 OpenSearch 之间的更新速率和关联扇出。</translation>
    </message>
    <message>
        <source>New pipeline…</source>
        <translation>新建链路…</translation>
    </message>
    <message>
        <source>Open…</source>
        <translation>打开…</translation>
    </message>
    <message>
        <source>Open the sample</source>
        <translation>打开示例</translation>
    </message>
    <message>
        <source>Watch a database</source>
        <translation>监控数据库</translation>
    </message>
    <message>
        <source>Connect, pick the primary table and confirm its joins. JoinWatch only reads.</source>
        <translation>连接数据库，选择主表并确认关联。JoinWatch 只读不写。</translation>
    </message>
    <message>
        <source>Open a file</source>
        <translation>打开文件</translation>
    </message>
    <message>
        <source>A pipeline to watch, or a recording that a colleague sent.</source>
        <translation>要监控的链路，或同事发来的录制文件。</translation>
    </message>
    <message>
        <source>Look at a sample incident</source>
        <translation>查看示例故障</translation>
    </message>
    <message>
        <source>Recorded from JoinWatch&apos;s test lab, not from production. It needs no server.</source>
        <translation>录制自 JoinWatch 的测试环境，并非生产数据。无需服务器。</translation>
    </message>
    <message>
        <source>The pipelines and recordings that you open will be listed here.</source>
        <translation>打开过的链路和录制文件会列在这里。</translation>
    </message>
    <message>
        <source>Open</source>
        <translation>打开</translation>
    </message>
    <message>
        <source>Edit…</source>
        <translation>编辑…</translation>
    </message>
    <message>
        <source>Remove from this list</source>
        <translation>从列表中移除</translation>
    </message>
    <message>
        <source>pipeline</source>
        <translation>链路</translation>
    </message>
    <message>
        <source>recording</source>
        <translation>录制文件</translation>
    </message>
    <message>
        <source>Pipelines folder</source>
        <translation>链路文件夹</translation>
    </message>
    <message>
        <source>Watch all</source>
        <translation>全部监视</translation>
    </message>
</context>
<context>
    <name>joinwatch::StatusNotifier</name>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
</context>
<context>
    <name>joinwatch::TablesPage</name>
    <message>
        <source>Tables</source>
        <translation>表</translation>
    </message>
    <message>
        <source>Table</source>
        <translation>表</translation>
    </message>
    <message>
        <source>Rows, about</source>
        <translation>大约行数</translation>
    </message>
    <message>
        <source>Database</source>
        <translation>数据库</translation>
    </message>
    <message>
        <source>Choose the database</source>
        <translation>选择数据库</translation>
    </message>
    <message>
        <source>Find a table</source>
        <translation>查找表</translation>
    </message>
    <message>
        <source>Pick the table with one row per document</source>
        <translation>选择每行对应一条文档的表</translation>
    </message>
    <message>
        <source>%1 shards</source>
        <translation>%1 张分表</translation>
    </message>
    <message>
        <source>Back to the joins</source>
        <translation>返回关联</translation>
    </message>
    <message>
        <source>Or paste the sync&apos;s SQL…</source>
        <translation>或粘贴同步任务的 SQL…</translation>
    </message>
</context>
<context>
    <name>joinwatch::Text</name>
    <message>
        <source>the file is cut short here</source>
        <translation>文件在此处被截断</translation>
    </message>
    <message>
        <source>Cannot read %1: %2.</source>
        <translation>无法读取 %1：%2。</translation>
    </message>
    <message>
        <source>the binlog is encrypted. Read it through its server, or copy it with mysqlbinlog --read-from-remote-server --raw</source>
        <translation>binlog 已加密。请通过其服务器读取，或用 mysqlbinlog --read-from-remote-server --raw 复制</translation>
    </message>
    <message>
        <source>the file is empty</source>
        <translation>文件为空</translation>
    </message>
    <message>
        <source>this is an archive, not a binlog. Unpack it first</source>
        <translation>这是压缩包，不是 binlog。请先解压</translation>
    </message>
    <message>
        <source>this is not a binlog file</source>
        <translation>这不是 binlog 文件</translation>
    </message>
    <message>
        <source>The server ended the binlog stream.</source>
        <translation>服务器结束了 binlog 流。</translation>
    </message>
    <message>
        <source>the column %1 is in MariaDB 5.3&apos;s time format, whose size is not logged</source>
        <translation>列 %1 使用 MariaDB 5.3 的时间格式，日志中没有其长度</translation>
    </message>
    <message>
        <source>the compressed event cannot be unpacked</source>
        <translation>压缩事件无法解压</translation>
    </message>
    <message>
        <source>the event is corrupt: its checksum does not match</source>
        <translation>事件已损坏：校验和不符</translation>
    </message>
    <message>
        <source>the event is corrupt: it ends before its data does</source>
        <translation>事件已损坏：数据不完整</translation>
    </message>
    <message>
        <source>%1, offset %2: %3.</source>
        <translation>%1，偏移量 %2：%3。</translation>
    </message>
    <message>
        <source>the event is corrupt: it claims a size of %1 bytes</source>
        <translation>事件已损坏：其声明的大小为 %1 字节</translation>
    </message>
    <message>
        <source>A transaction changed more than %L1 keys. The rest count with the mean N.</source>
        <translation>有事务变更了超过 %L1 个键，其余的按平均 N 计算。</translation>
    </message>
    <message>
        <source>Row events of %1 lack the join key, because of binlog_row_image or a schema change. They count with the mean N.</source>
        <translation>由于 binlog_row_image 或表结构变更，%1 的行事件缺少关联键，按平均 N 计算。</translation>
    </message>
    <message>
        <source>Row events of %1 lack a filter column, because of binlog_row_image or a schema change. They count as if they passed.</source>
        <translation>由于 binlog_row_image 或表结构变更，%1 的行事件缺少过滤列，按通过过滤计算。</translation>
    </message>
    <message>
        <source>A statement on another table was logged as text (binlog_format is not ROW). What it did to watched tables through a trigger, view or function is not counted.</source>
        <translation>其他表上有语句以文本形式记录（binlog_format 不是 ROW）。它经触发器、视图或函数对监控表所做的变更未计入。</translation>
    </message>
    <message>
        <source>Changes to %1 were logged as statements, not as rows, and cannot be counted. Set binlog_format = ROW, in every session.</source>
        <translation>%1 的变更按语句而非按行记录，无法统计。请在所有会话中设置 binlog_format = ROW。</translation>
    </message>
    <message>
        <source>%1 changed rows of %2 without logging them.</source>
        <translation>%1 变更了 %2 的行，但日志中没有这些行。</translation>
    </message>
    <message>
        <source>a column of type %1 cannot be read</source>
        <translation>无法读取类型为 %1 的列</translation>
    </message>
    <message>
        <source>the table&apos;s columns are described in an unknown way</source>
        <translation>无法识别该表的列描述</translation>
    </message>
    <message>
        <source>A change to %1 may have cascaded through a foreign key, and the binlog omits cascaded changes.</source>
        <translation>%1 的变更可能经外键级联，而 binlog 不记录级联变更。</translation>
    </message>
    <message>
        <source>the rows do not fit their table map</source>
        <translation>行数据与其表映射不符</translation>
    </message>
    <message>
        <source>the server reports that changes are missing from its binlog</source>
        <translation>服务器报告其 binlog 缺失部分变更</translation>
    </message>
    <message>
        <source>an event of the unknown type %1 was skipped</source>
        <translation>已跳过未知类型 %1 的事件</translation>
    </message>
    <message>
        <source>the transaction has no end</source>
        <translation>事务没有结束标记</translation>
    </message>
    <message>
        <source>the rows belong to no known table or transaction</source>
        <translation>行数据不属于任何已知的表或事务</translation>
    </message>
    <message>
        <source>An XA transaction committed whose rows were logged before reading began.</source>
        <translation>有 XA 事务提交，但其行数据在开始读取前就已写入日志。</translation>
    </message>
    <message>
        <source>“%1” is not a command. The commands are %2.</source>
        <translation>“%1”不是命令。可用命令：%2。</translation>
    </message>
    <message>
        <source>--%1 is not an option of “%2”. See %2 --help.</source>
        <translation>--%1 不是“%2”的选项。参见 %2 --help。</translation>
    </message>
    <message>
        <source>--%1 needs a value: %2.</source>
        <translation>--%1 需要一个值：%2。</translation>
    </message>
    <message>
        <source>--%1 takes one of %2, not “%3”.</source>
        <translation>--%1 只能是 %2 之一，不能是“%3”。</translation>
    </message>
    <message>
        <source>“%1” is one argument too many. Quote a value that holds a space.</source>
        <translation>多了一个参数“%1”。含空格的值请加引号。</translation>
    </message>
    <message>
        <source>--binlog needs a pipeline, which names the tables and joins. Put it before --binlog.</source>
        <translation>--binlog 需要链路文件来指明表和关联。请把它写在 --binlog 之前。</translation>
    </message>
    <message>
        <source>An argument is missing. Usage: joinwatch %1 %2</source>
        <translation>缺少参数。用法：joinwatch %1 %2</translation>
    </message>
    <message>
        <source>--from and --look-back both say where to start. Give one of them.</source>
        <translation>--from 和 --look-back 都指定起点，请只用一个。</translation>
    </message>
    <message>
        <source>--from must be earlier than --to.</source>
        <translation>--from 必须早于 --to。</translation>
    </message>
    <message>
        <source>%1 See joinwatch --help.</source>
        <translation>%1参见 joinwatch --help。</translation>
    </message>
    <message>
        <source>%1 holds no samples yet.</source>
        <translation>%1 中还没有采样数据。</translation>
    </message>
    <message>
        <source>%1 holds nothing in the window of time that was asked for. It covers %2.</source>
        <translation>%1 中没有所选时间范围的数据。它覆盖的是 %2。</translation>
    </message>
    <message>
        <source>At most %1 of a recording are read at once. Choose earlier ones with --to.</source>
        <translation>录制文件一次最多读取 %1。更早的部分请用 --to 选择。</translation>
    </message>
    <message>
        <source>%1 is a recording, and --binlog needs a pipeline.</source>
        <translation>%1 是录制文件，而 --binlog 需要链路文件。</translation>
    </message>
    <message>
        <source>%1 is a recording, and this command needs a pipeline.</source>
        <translation>%1 是录制文件，而此命令需要链路文件。</translation>
    </message>
    <message>
        <source>“%1” is skipped or repeated when the clocks change there. Give an offset, such as +02:00.</source>
        <translation>“%1”在当地调整时钟时被跳过或重复。请给出偏移量，如 +02:00。</translation>
    </message>
    <message>
        <source>“%1” is not a duration. Give it a unit, as in 90s, 15m, 1h30m or 7d.</source>
        <translation>“%1”不是时长。请带上单位，如 90s、15m、1h30m 或 7d。</translation>
    </message>
    <message>
        <source>“%1” is longer than the limit of %2d.</source>
        <translation>“%1”超过了 %2d 的上限。</translation>
    </message>
    <message>
        <source>“%1” is not a whole number of seconds.</source>
        <translation>“%1”不是整数秒。</translation>
    </message>
    <message>
        <source>“%1” is not a date, time and zone. Write it as 2027-01-02T01:00:00Z or &quot;2027-01-02 09:00 +08:00&quot;.</source>
        <translation>“%1”不是带时区的日期时间。请写成 2027-01-02T01:00:00Z 或 &quot;2027-01-02 09:00 +08:00&quot;。</translation>
    </message>
    <message>
        <source>“%1” is not a date and time that exists.</source>
        <translation>“%1”这个日期时间不存在。</translation>
    </message>
    <message>
        <source>“%1” has no time zone, and this machine&apos;s may not be the one you mean. Add Z or an offset. In this machine&apos;s zone it is %2.</source>
        <translation>“%1”没有时区，本机时区未必是您想要的。请加上 Z 或偏移量。按本机时区为 %2。</translation>
    </message>
    <message>
        <source>“%1” does not name one time zone. Use Z, an offset such as +08:00, or a name such as Asia/Shanghai.</source>
        <translation>“%1”不能确定唯一的时区。请用 Z、偏移量（如 +08:00）或名称（如 Asia/Shanghai）。</translation>
    </message>
    <message>
        <source>“%1” is not a size. Give it a unit, as in 500MB or 2GB.</source>
        <translation>“%1”不是大小。请带上单位，如 500MB 或 2GB。</translation>
    </message>
    <message>
        <source>“%1” is not between 1B and 1000TB.</source>
        <translation>“%1”不在 1B 到 1000TB 之间。</translation>
    </message>
    <message>
        <source>“%1” is not a width and height, such as 1920x1080.</source>
        <translation>“%1”不是宽和高，应形如 1920x1080。</translation>
    </message>
    <message>
        <source>“%1” is not a whole number above zero.</source>
        <translation>“%1”不是正整数。</translation>
    </message>
    <message>
        <source>The metrics file is current again.</source>
        <translation>指标文件已恢复更新。</translation>
    </message>
    <message>
        <source>--metrics-file would overwrite %1. Give it a file of its own.</source>
        <translation>--metrics-file 会覆盖 %1。请另选一个文件。</translation>
    </message>
    <message>
        <source>Changes are being counted again.</source>
        <translation>已恢复统计变更。</translation>
    </message>
    <message>
        <source>The search side is back.</source>
        <translation>搜索端已恢复。</translation>
    </message>
    <message>
        <source>Recording again. Nothing was lost.</source>
        <translation>已恢复录制，没有数据丢失。</translation>
    </message>
    <message>
        <source>%1 Watching goes on, and is stored once that is fixed.</source>
        <translation>%1监控仍在继续，问题解决后会补存。</translation>
    </message>
    <message>
        <source>Recording “%1” to %2.</source>
        <translation>正在将“%1”录制到 %2。</translation>
    </message>
    <message>
        <source>%1 The last samples were not stored. Run the command again to read them from the binlog.</source>
        <translation>%1最后的采样未保存。再次运行此命令即可从 binlog 补读。</translation>
    </message>
    <message>
        <source>There are no applications in %1.</source>
        <translation>%1 中没有应用。</translation>
    </message>
    <message>
        <source>Choose one of these applications with --app.</source>
        <translation>请用 --app 从这些应用中选择一个。</translation>
    </message>
    <message>
        <source>The result could not be written: %1.</source>
        <translation>无法写出结果：%1。</translation>
    </message>
    <message>
        <source>Opens the window.</source>
        <translation>打开窗口。</translation>
    </message>
    <message>
        <source>Reports the rates and fan-out against the limits.</source>
        <translation>对照上限报告速率和扇出。</translation>
    </message>
    <message>
        <source>Drafts the ticket that raises or caps the limit.</source>
        <translation>起草提高或降低上限的工单。</translation>
    </message>
    <message>
        <source>Renders the dashboard, with no display needed.</source>
        <translation>渲染仪表盘，无需显示器。</translation>
    </message>
    <message>
        <source>Records until stopped. Resumes an existing file.</source>
        <translation>持续录制直到停止。已有文件则续录。</translation>
    </message>
    <message>
        <source>Checks the set-up, and prints the fix for each finding.</source>
        <translation>检查配置，并给出每项问题的修复方法。</translation>
    </message>
    <message>
        <source>Default: text.</source>
        <translation>默认：text。</translation>
    </message>
    <message>
        <source>Whose freshness matters. Default: the side
that is further behind.</source>
        <translation>优先保证哪一方的时效。
默认：延迟较大的一方。</translation>
    </message>
    <message>
        <source>Draft this option, whatever is recommended.</source>
        <translation>无论建议如何，都按此方案起草。</translation>
    </message>
    <message>
        <source>Ask for this limit of triggered writes.</source>
        <translation>申请将触发更新上限设为此值。</translation>
    </message>
    <message>
        <source>Default: zh in a Chinese locale, else en.</source>
        <translation>默认：中文环境为 zh，否则为 en。</translation>
    </message>
    <message>
        <source>A .png, .svg or .pdf file.</source>
        <translation>.png、.svg 或 .pdf 文件。</translation>
    </message>
    <message>
        <source>Default: 1366x768.</source>
        <translation>默认：1366x768。</translation>
    </message>
    <message>
        <source>Pixels of a PNG per unit of size. Default: 1.</source>
        <translation>PNG 的像素倍率。默认：1。</translation>
    </message>
    <message>
        <source>Default: light.</source>
        <translation>默认：light。</translation>
    </message>
    <message>
        <source>Keep this Prometheus text file current.</source>
        <translation>持续更新此 Prometheus 文本文件。</translation>
    </message>
    <message>
        <source>Without it, the applications are listed.</source>
        <translation>省略时列出所有应用。</translation>
    </message>
    <message>
        <source>A profile of ~/.aliyun/config.json.</source>
        <translation>~/.aliyun/config.json 中的 profile。</translation>
    </message>
    <message>
        <source>Replaces Alibaba Cloud&apos;s public hosts.</source>
        <translation>代替阿里云的公网地址。</translation>
    </message>
    <message>
        <source>How long to watch live; 0s is not at all.
Default: 5s.</source>
        <translation>实时监控多久；0s 表示不监控。
默认：5s。</translation>
    </message>
    <message>
        <source>How long to watch live. Default: until stopped.</source>
        <translation>实时监控多久。默认：直到停止。</translation>
    </message>
    <message>
        <source>Start here, in place of --look-back. Needs a zone:
2027-01-02T01:00Z or &quot;2027-01-02 09:00 +08:00&quot;.</source>
        <translation>从此刻开始，代替 --look-back。须带时区：
2027-01-02T01:00Z 或 &quot;2027-01-02 09:00 +08:00&quot;。</translation>
    </message>
    <message>
        <source>Count nothing from this time on.</source>
        <translation>从此刻起不再统计。</translation>
    </message>
    <message>
        <source>Read downloaded binlog files, not the stream.</source>
        <translation>读取已下载的 binlog 文件，而非 binlog 流。</translation>
    </message>
    <message>
        <source>Show times in UTC, not in the local zone.</source>
        <translation>用 UTC 而非本地时区显示时间。</translation>
    </message>
    <message>
        <source>If SOURCE cannot be opened, say why on the start
page instead of exiting.</source>
        <translation>SOURCE 无法打开时不退出，
而是在起始页说明原因。</translation>
    </message>
    <message>
        <source>Keep no recording of what the window watches.</source>
        <translation>不录制窗口监控的内容。</translation>
    </message>
    <message>
        <source>JoinWatch shows update rates and join fan-out between MySQL and OpenSearch.</source>
        <translation>JoinWatch 显示 MySQL 与 OpenSearch 之间的更新速率和关联扇出。</translation>
    </message>
    <message>
        <source>Usage:</source>
        <translation>用法：</translation>
    </message>
    <message>
        <source>SOURCE is a pipeline file, which is watched live, or a recording.</source>
        <translation>SOURCE 是链路文件（实时监控）或录制文件。</translation>
    </message>
    <message>
        <source>Options:</source>
        <translation>选项：</translation>
    </message>
    <message>
        <source>Show this text. Each command has its own.</source>
        <translation>显示本帮助。每个命令都有各自的帮助。</translation>
    </message>
    <message>
        <source>Show the version.</source>
        <translation>显示版本。</translation>
    </message>
    <message>
        <source>Examples:</source>
        <translation>示例：</translation>
    </message>
    <message>
        <source>check exits 0 for ok, 1 for warning, 2 for critical and 3 for unknown.</source>
        <translation>check 的退出码：0 正常，1 警告，2 严重，3 未知。</translation>
    </message>
    <message>
        <source>doctor exits 0 when all is well, 1 for a warning and 2 for a problem.</source>
        <translation>doctor 的退出码：0 正常，1 警告，2 问题。</translation>
    </message>
    <message>
        <source>Every command exits 3 on an error.</source>
        <translation>所有命令出错时退出码均为 3。</translation>
    </message>
    <message>
        <source>Connection</source>
        <translation>连接</translation>
    </message>
    <message>
        <source>Check the user and the password. If they are right, this shows from which hosts the account may log in, and whether it needs TLS or a client certificate:</source>
        <translation>请检查用户名和密码。若无误，可用以下语句查看该账号允许从哪些主机登录，以及是否需要 TLS 或客户端证书：</translation>
    </message>
    <message>
        <source>In the pipeline, under [mysql]:</source>
        <translation>在链路文件的 [mysql] 下：</translation>
    </message>
    <message>
        <source>As an administrator, run:</source>
        <translation>以管理员身份执行：</translation>
    </message>
    <message>
        <source>Check host, port or socket under [mysql], that the server runs, and that its firewall or allow list admits this machine. Otherwise, use an SSH tunnel.</source>
        <translation>请检查 [mysql] 下的 host、port 或 socket，确认服务器在运行，且防火墙或白名单放行本机。否则请使用 SSH 隧道。</translation>
    </message>
    <message>
        <source>TLS</source>
        <translation>TLS</translation>
    </message>
    <message>
        <source>Off, on a connection within this machine.</source>
        <translation>未启用，连接不出本机。</translation>
    </message>
    <message>
        <source>Off, so every changed row crosses the network in plain text.</source>
        <translation>未启用，所有变更行都以明文在网络上传输。</translation>
    </message>
    <message>
        <source>%1, with the pinned certificate.</source>
        <translation>%1，使用固定证书。</translation>
    </message>
    <message>
        <source>%1, but the option file has the server&apos;s certificate go unchecked.</source>
        <translation>%1，但选项文件关闭了服务器证书验证。</translation>
    </message>
    <message>
        <source>%1, with a verified certificate.</source>
        <translation>%1，证书已验证。</translation>
    </message>
    <message>
        <source>On the server, `openssl x509 -noout -fingerprint -sha1 -in server-cert.pem` shows its fingerprint. If that is the same, set under [mysql]:</source>
        <translation>在服务器上执行 `openssl x509 -noout -fingerprint -sha1 -in server-cert.pem` 可查看其指纹。若一致，请在 [mysql] 下设置：</translation>
    </message>
    <message>
        <source>%1 at %2, as %3.</source>
        <translation>%1，地址 %2，用户 %3。</translation>
    </message>
    <message>
        <source>Clock</source>
        <translation>时钟</translation>
    </message>
    <message>
        <source>The server&apos;s clock agrees with this machine&apos;s.</source>
        <translation>服务器时钟与本机一致。</translation>
    </message>
    <message>
        <source>The server&apos;s clock is %1 ahead of this machine&apos;s.</source>
        <translation>服务器时钟比本机快 %1。</translation>
    </message>
    <message>
        <source>The server&apos;s clock is %1 behind this machine&apos;s.</source>
        <translation>服务器时钟比本机慢 %1。</translation>
    </message>
    <message>
        <source>JoinWatch goes by the server&apos;s clock, so its times will differ from other tools&apos;. On the machine that is wrong, run:</source>
        <translation>JoinWatch 以服务器时钟为准，因此时间会与其他工具不同。请在时间不准的机器上执行：</translation>
    </message>
    <message>
        <source>Set it in your cloud console, or run this. Open sessions keep the old value.</source>
        <translation>请在云控制台设置，或执行以下语句。已有会话仍用旧值。</translation>
    </message>
    <message>
        <source>Set it in your cloud console, or run this and add it to the server&apos;s option file. Open sessions keep the old value.</source>
        <translation>请在云控制台设置，或执行以下语句并写入服务器的选项文件。已有会话仍用旧值。</translation>
    </message>
    <message>
        <source>Grants</source>
        <translation>权限</translation>
    </message>
    <message>
        <source>This account may not read the binlog.</source>
        <translation>此账号无权读取 binlog。</translation>
    </message>
    <message>
        <source>Binlog</source>
        <translation>Binlog</translation>
    </message>
    <message>
        <source>The binlog is off.</source>
        <translation>binlog 未开启。</translation>
    </message>
    <message>
        <source>It takes a restart, so not during an incident. In the server&apos;s option file, under [mysqld], in place of any skip-log-bin:</source>
        <translation>需要重启，请勿在故障期间操作。在服务器选项文件的 [mysqld] 下加入，并去掉 skip-log-bin：</translation>
    </message>
    <message>
        <source>binlog_format is %1, which logs statements and not the rows that they change.</source>
        <translation>binlog_format 为 %1，记录的是语句而非变更的行。</translation>
    </message>
    <message>
        <source>Retention</source>
        <translation>保留时长</translation>
    </message>
    <message>
        <source>Binlogs are kept for only %1, and a look-back reaches no further.</source>
        <translation>binlog 只保留 %1，无法回溯到更早。</translation>
    </message>
    <message>
        <source>This account may read the binlog.</source>
        <translation>此账号可以读取 binlog。</translation>
    </message>
    <message>
        <source>On, in row format, with full row images.</source>
        <translation>已开启，ROW 格式，完整行镜像。</translation>
    </message>
    <message>
        <source>binlog_row_image is %1, so some of a look-back&apos;s fan-out will be estimated.</source>
        <translation>binlog_row_image 为 %1，回溯中的部分扇出将是估算值。</translation>
    </message>
    <message>
        <source>Counters</source>
        <translation>计数器</translation>
    </message>
    <message>
        <source>performance_schema is off, so there are no counters to estimate from.</source>
        <translation>performance_schema 未开启，没有可供估算的计数器。</translation>
    </message>
    <message>
        <source>This account may not read the row counters.</source>
        <translation>此账号无权读取行计数器。</translation>
    </message>
    <message>
        <source>Figures will be estimated from row counters, with no look-back.</source>
        <translation>数值将按行计数器估算，且无法回溯。</translation>
    </message>
    <message>
        <source>For exact counts from the binlog, set under [mysql]:</source>
        <translation>要从 binlog 精确统计，请在 [mysql] 下设置：</translation>
    </message>
    <message>
        <source>This is optional. As an administrator, run:</source>
        <translation>此项可选。以管理员身份执行：</translation>
    </message>
    <message>
        <source>Tables</source>
        <translation>表</translation>
    </message>
    <message>
        <source>The check was cancelled.</source>
        <translation>检查已取消。</translation>
    </message>
    <message>
        <source>Search</source>
        <translation>搜索端</translation>
    </message>
    <message>
        <source>There is no search side, so delivered writes and freshness are not measured.</source>
        <translation>未配置搜索端，因此不测量已写入量和时效。</translation>
    </message>
    <message>
        <source>%1 answers.</source>
        <translation>%1 响应正常。</translation>
    </message>
    <message>
        <source>%1 answers, and holds %2 documents.</source>
        <translation>%1 响应正常，有 %2 条文档。</translation>
    </message>
    <message>
        <source>This account may not read %1.%2.</source>
        <translation>此账号无权读取 %1.%2。</translation>
    </message>
    <message>
        <source>Check the name. If it is right, run as an administrator:</source>
        <translation>请检查名称。若无误，以管理员身份执行：</translation>
    </message>
    <message>
        <source>Key types</source>
        <translation>键类型</translation>
    </message>
    <message>
        <source>%1 differs from the key of %2 in type or collation, so no index can serve the join and its fan-out comes from a slow pass over the table.</source>
        <translation>%1 与 %2 的键在类型或排序规则上不同，关联无法使用索引，扇出只能靠慢速扫表得出。</translation>
    </message>
    <message>
        <source>This rebuilds the table, so plan it for a quiet hour:</source>
        <translation>此操作会重建表，请安排在低峰期：</translation>
    </message>
    <message>
        <source>Indexes</source>
        <translation>索引</translation>
    </message>
    <message>
        <source>No index starts with %1, so the fan-out of %2 comes from a slow pass over the table.</source>
        <translation>没有以 %1 开头的索引，%2 的扇出只能靠慢速扫表得出。</translation>
    </message>
    <message>
        <source>In a quiet hour, run:</source>
        <translation>请在低峰期执行：</translation>
    </message>
    <message>
        <source>%1 is joined on the indexed %2.</source>
        <translation>%1 通过有索引的 %2 关联。</translation>
    </message>
    <message>
        <source>Its ratio is about %1 : 1.</source>
        <translation>行数比约为 %1 : 1。</translation>
    </message>
    <message>
        <source>Cascades</source>
        <translation>级联</translation>
    </message>
    <message>
        <source>No foreign key changes watched rows behind the binlog&apos;s back.</source>
        <translation>没有外键会绕过 binlog 变更监控表的行。</translation>
    </message>
    <message>
        <source>Foreign keys cascade from %1 into watched tables. The binlog omits cascaded changes, so neither JoinWatch nor the sync sees them.</source>
        <translation>有外键从 %1 级联到监控表。binlog 不记录级联变更，JoinWatch 和同步任务都看不到它们。</translation>
    </message>
    <message>
        <source>First have the application change those rows itself. Then, in a quiet hour, run:</source>
        <translation>请先让应用程序自行变更这些行，再在低峰期执行：</translation>
    </message>
    <message>
        <source>%1 (about %2 rows)</source>
        <translation>%1（约 %2 行）</translation>
    </message>
    <message>
        <source>%1 (about %2 rows in %3 shards)</source>
        <translation>%1（%3 张分表，约 %2 行）</translation>
    </message>
    <message>
        <source>Found %1.</source>
        <translation>已找到 %1。</translation>
    </message>
    <message>
        <source>%1 has no primary key, so its rows cannot be found in search.</source>
        <translation>%1 没有主键，无法在搜索端找到它的行。</translation>
    </message>
    <message>
        <source>The column %1 (%2) cannot be joined to %3 (%4).</source>
        <translation>列 %1（%2）无法与 %3（%4）关联。</translation>
    </message>
    <message>
        <source>The filter cannot compare the column %1 (%2) with &quot;%3&quot; in that way.</source>
        <translation>过滤条件不能这样比较列 %1（%2）和“%3”。</translation>
    </message>
    <message>
        <source>Primary rows kept joining or leaving a key while it was counted, so its N may be off by a few.</source>
        <translation>统计某个键时，不断有主表行加入或离开该键，其 N 可能略有偏差。</translation>
    </message>
    <message>
        <source>N is today&apos;s, because the binlog was not read up to the present.</source>
        <translation>N 取当前值，因为 binlog 没有读到当前时刻。</translation>
    </message>
    <message>
        <source>N is today&apos;s, because more keys changed than JoinWatch follows at once.</source>
        <translation>N 取当前值，因为变更的键多于 JoinWatch 能同时跟踪的数量。</translation>
    </message>
    <message>
        <source>No index serves a join, so its N comes from a pass over the table or is the mean.</source>
        <translation>有关联没有可用索引，其 N 由扫表得出或取平均值。</translation>
    </message>
    <message>
        <source>Some changes count with the mean N, because their keys are not known.</source>
        <translation>部分变更按平均 N 计算，因为它们的键未知。</translation>
    </message>
    <message>
        <source>%1.%2 is a view. The binlog records only tables, so name the table behind it.</source>
        <translation>%1.%2 是视图。binlog 只记录表，请填写其基表。</translation>
    </message>
    <message>
        <source>There is no table %1.%2, or this account lacks SELECT on it.</source>
        <translation>表 %1.%2 不存在，或此账号没有它的 SELECT 权限。</translation>
    </message>
    <message>
        <source>The table %1 has no primary key. Name its join columns with `key`.</source>
        <translation>表 %1 没有主键。请用 `key` 指定关联列。</translation>
    </message>
    <message>
        <source>The foreign key (%1) and the key of %2 (%3) differ in their number of columns.</source>
        <translation>外键（%1）与 %2 的键（%3）列数不同。</translation>
    </message>
    <message>
        <source>No index can serve the join to %1, because (%2) differs from its key in type or collation. N comes from a paced pass over the table.</source>
        <translation>到 %1 的关联无法使用索引，因为（%2）与其键的类型或排序规则不同。N 由限速扫表得出。</translation>
    </message>
    <message>
        <source>No index serves the join to %1, so N comes from a paced pass over the table. To add one: ALTER TABLE %2 ADD INDEX (%3);</source>
        <translation>到 %1 的关联没有可用索引，N 由限速扫表得出。添加索引：ALTER TABLE %2 ADD INDEX (%3);</translation>
    </message>
    <message>
        <source>The join to %1 crosses more than %2 combinations of shards.</source>
        <translation>到 %1 的关联涉及的分表组合超过 %2 种。</translation>
    </message>
    <message>
        <source>A foreign key cascades from %1 into watched tables. The binlog omits cascaded changes, so neither JoinWatch nor the sync sees them.</source>
        <translation>有外键从 %1 级联到监控表。binlog 不记录级联变更，JoinWatch 和同步任务都看不到它们。</translation>
    </message>
    <message>
        <source>Cannot write %1: %2.</source>
        <translation>无法写入 %1：%2。</translation>
    </message>
    <message>
        <source>There is no keychain in this session.</source>
        <translation>当前会话没有密钥环。</translation>
    </message>
    <message>
        <source>Option files are read with my_print_defaults, which is not installed. It comes with the mysql client; on Debian, in mariadb-client-core.</source>
        <translation>读取选项文件需要 my_print_defaults，但它未安装。它随 mysql 客户端提供；在 Debian 上属于 mariadb-client-core。</translation>
    </message>
    <message>
        <source>The option file could not be read: my_print_defaults did not finish.</source>
        <translation>无法读取选项文件：my_print_defaults 未能结束。</translation>
    </message>
    <message>
        <source>The option file could not be read: %1</source>
        <translation>无法读取选项文件：%1</translation>
    </message>
    <message>
        <source>&quot;%1&quot;, from the option file or MYSQL_TCP_PORT, is not a port number.</source>
        <translation>选项文件或 MYSQL_TCP_PORT 中的“%1”不是端口号。</translation>
    </message>
    <message>
        <source>The option file has ssl-mode=%1. Use DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY.</source>
        <translation>选项文件中有 ssl-mode=%1。请用 DISABLED、PREFERRED、REQUIRED、VERIFY_CA 或 VERIFY_IDENTITY。</translation>
    </message>
    <message>
        <source>password_env names the environment variable %1, which is not set. Set it before starting JoinWatch, or remove password_env to be asked for the password.</source>
        <translation>password_env 指定的环境变量 %1 未设置。请在启动 JoinWatch 前设置，或删除 password_env 改为手动输入密码。</translation>
    </message>
    <message>
        <source>Password for %1: </source>
        <translation>%1 的密码：</translation>
    </message>
    <message>
        <source>There is no display to open the window on (%1). Use ssh -X, or a command that needs none: check, ticket, screenshot or record.</source>
        <translation>没有可用于打开窗口的显示器（%1）。请用 ssh -X，或改用无需显示器的命令：check、ticket、screenshot 或 record。</translation>
    </message>
    <message>
        <source>The sample could not be unpacked into %1.</source>
        <translation>无法将示例解压到 %1。</translation>
    </message>
    <message>
        <source>Cannot write %1: the folder does not exist.</source>
        <translation>无法写入 %1：文件夹不存在。</translation>
    </message>
    <message>
        <source>The table %1.%2 has no column &quot;%3&quot;.</source>
        <translation>表 %1.%2 没有列“%3”。</translation>
    </message>
    <message>
        <source>%1.%2 matches more than %3 tables.</source>
        <translation>%1.%2 匹配的表超过 %3 张。</translation>
    </message>
    <message>
        <source>The wait was cancelled.</source>
        <translation>等待已取消。</translation>
    </message>
    <message>
        <source>MySQL at %1: %2</source>
        <translation>MySQL（%1）：%2</translation>
    </message>
    <message>
        <source>The server did not answer in time.</source>
        <translation>服务器响应超时。</translation>
    </message>
    <message>
        <source>The server refuses connections from this host, or is not MySQL.</source>
        <translation>服务器拒绝本机连接，或它不是 MySQL。</translation>
    </message>
    <message>
        <source>The binlog is off (log_bin).</source>
        <translation>binlog 未开启（log_bin）。</translation>
    </message>
    <message>
        <source>tls = &quot;pinned&quot; needs a tls_fingerprint: the SHA-1 or SHA-256 of the server&apos;s certificate, in hexadecimal.</source>
        <translation>tls = &quot;pinned&quot; 需要 tls_fingerprint：服务器证书的 SHA-1 或 SHA-256，十六进制。</translation>
    </message>
    <message>
        <source>MySQL at %1 shows another certificate than the pinned one, so no login was sent. If it was replaced on purpose, set tls_fingerprint = &quot;%2&quot;.</source>
        <translation>MySQL（%1）出示的证书与固定证书不同，因此未发送登录信息。若是有意更换，请设置 tls_fingerprint = &quot;%2&quot;。</translation>
    </message>
    <message>
        <source>The TLS file %1 does not exist or cannot be read.</source>
        <translation>TLS 文件 %1 不存在或无法读取。</translation>
    </message>
    <message>
        <source>a block of samples cannot be decoded</source>
        <translation>有一块采样数据无法解码</translation>
    </message>
    <message>
        <source>There are too many samples to store at once.</source>
        <translation>采样数据太多，无法一次保存。</translation>
    </message>
    <message>
        <source>%1 is damaged or was not copied whole (%2). It was left as it is.</source>
        <translation>%1 已损坏或复制不完整（%2）。文件未被改动。</translation>
    </message>
    <message>
        <source>%1 is not a JoinWatch recording.</source>
        <translation>%1 不是 JoinWatch 录制文件。</translation>
    </message>
    <message>
        <source>The disk that holds %1 is full.</source>
        <translation>%1 所在的磁盘已满。</translation>
    </message>
    <message>
        <source>Another program keeps %1 locked.</source>
        <translation>%1 被其他程序锁定。</translation>
    </message>
    <message>
        <source>%1 was written by a newer JoinWatch, in format %2. This one reads format %3: upgrade it.</source>
        <translation>%1 由较新的 JoinWatch 写入，格式版本为 %2。当前程序只能读取格式 %3，请升级。</translation>
    </message>
    <message>
        <source>“%1” is missing</source>
        <translation>缺少“%1”</translation>
    </message>
    <message>
        <source>%1 does not exist.</source>
        <translation>%1 不存在。</translation>
    </message>
    <message>
        <source>%1 is not a regular file.</source>
        <translation>%1 不是普通文件。</translation>
    </message>
    <message>
        <source>You have no permission to read %1.</source>
        <translation>您没有读取 %1 的权限。</translation>
    </message>
    <message>
        <source>the pipeline does not match its checksum</source>
        <translation>链路与其校验和不符</translation>
    </message>
    <message>
        <source>Nothing was seen in this time range, so there is nothing to save.</source>
        <translation>此时间范围内没有数据，无可保存的内容。</translation>
    </message>
    <message>
        <source>%1 was saved by the window, and cannot be added to. Record to another file.</source>
        <translation>%1 由窗口保存，不能追加。请录制到其他文件。</translation>
    </message>
    <message>
        <source>%1 is a recording of “%2”, whose server, tables, joins or index differ from this pipeline&apos;s. Record to another file.</source>
        <translation>%1 录制的是“%2”，其服务器、表、关联或索引与当前链路不同。请录制到其他文件。</translation>
    </message>
    <message>
        <source>Another JoinWatch is already recording to %1.</source>
        <translation>另一个 JoinWatch 正在录制到 %1。</translation>
    </message>
    <message>
        <source>Cannot write %1: its folder is not writable.</source>
        <translation>无法写入 %1：所在文件夹不可写。</translation>
    </message>
    <message>
        <source>Cannot write %1: the disk is full or cannot be written.</source>
        <translation>无法写入 %1：磁盘已满或不可写。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is not a region id. They look like cn-hangzhou or ap-southeast-1.</source>
        <translation>“%1”不是地域 ID，应形如 cn-hangzhou 或 ap-southeast-1。</translation>
    </message>
    <message>
        <source>The endpoint must look like https://host, with no login or path. Plain HTTP is allowed only to this machine.</source>
        <translation>接入点应形如 https://host，不含登录信息和路径。仅本机可用明文 HTTP。</translation>
    </message>
    <message>
        <source>A key that holds &amp;&amp; cannot be searched for.</source>
        <translation>无法搜索含有 &amp;&amp; 的键。</translation>
    </message>
    <message>
        <source>The application has no index on the field %1 alone.</source>
        <translation>该应用没有单独建在字段 %1 上的索引。</translation>
    </message>
    <message>
        <source>Alibaba Cloud refuses this machine&apos;s clock as more than 15 minutes off. Set the clock.</source>
        <translation>本机时钟偏差超过 15 分钟，被阿里云拒绝。请校准时钟。</translation>
    </message>
    <message>
        <source>This machine&apos;s clock is %1 minutes off Alibaba Cloud&apos;s, which allows 15. Set the clock.</source>
        <translation>本机时钟与阿里云相差 %1 分钟，最多允许 15 分钟。请校准时钟。</translation>
    </message>
    <message>
        <source>The reply is not Alibaba Cloud&apos;s JSON.</source>
        <translation>响应不是阿里云的 JSON。</translation>
    </message>
    <message>
        <source>the keychain or the login dialog</source>
        <translation>密钥环或登录对话框</translation>
    </message>
    <message>
        <source>Alibaba Cloud %1 is throttling calls (%2), so JoinWatch waits.</source>
        <translation>阿里云 %1 正在对调用限流（%2），JoinWatch 稍后重试。</translation>
    </message>
    <message>
        <source>The security token from %1 has expired or is not valid (%2).</source>
        <translation>安全令牌已过期或无效（%2）。来源：%1。</translation>
    </message>
    <message>
        <source>The AccessKey secret from %1 is wrong (%2).</source>
        <translation>AccessKey Secret 错误（%2）。来源：%1。</translation>
    </message>
    <message>
        <source>The AccessKey id from %1 is unknown or disabled (%2).</source>
        <translation>AccessKey ID 不存在或已禁用（%2）。来源：%1。</translation>
    </message>
    <message>
        <source>There is no application %1 in the region %2. Check both.</source>
        <translation>地域 %2 中没有应用 %1。请检查这两项。</translation>
    </message>
    <message>
        <source>Alibaba Cloud %1 answered with the error %2.</source>
        <translation>阿里云 %1 返回错误 %2。</translation>
    </message>
    <message>
        <source>The reply holds no list of applications.</source>
        <translation>响应中没有应用列表。</translation>
    </message>
    <message>
        <source>The region has more than %1 applications. Name the one to import.</source>
        <translation>该地域的应用超过 %1 个。请指定要导入的应用。</translation>
    </message>
    <message>
        <source>No application is named.</source>
        <translation>未指定应用。</translation>
    </message>
    <message>
        <source>The reply does not describe the application %1.</source>
        <translation>响应中没有应用 %1 的信息。</translation>
    </message>
    <message>
        <source>The application %1 has no version in service yet (its status is %2).</source>
        <translation>应用 %1 还没有线上版本（状态为 %2）。</translation>
    </message>
    <message>
        <source>CloudMonitor&apos;s datapoints for %1 are not JSON.</source>
        <translation>云监控返回的 %1 数据点不是 JSON。</translation>
    </message>
    <message>
        <source>CloudMonitor&apos;s pages for %1 do not end.</source>
        <translation>云监控返回的 %1 分页没有尽头。</translation>
    </message>
    <message>
        <source>CloudMonitor lists no metric like %1 in a known unit.</source>
        <translation>云监控中没有类似 %1 且单位已知的指标。</translation>
    </message>
    <message>
        <source>the ALIBABA_CLOUD_* variables</source>
        <translation>ALIBABA_CLOUD_* 环境变量</translation>
    </message>
    <message>
        <source>Only one of ALIBABA_CLOUD_ACCESS_KEY_ID and ALIBABA_CLOUD_ACCESS_KEY_SECRET is set.</source>
        <translation>ALIBABA_CLOUD_ACCESS_KEY_ID 和 ALIBABA_CLOUD_ACCESS_KEY_SECRET 只设置了一个。</translation>
    </message>
    <message>
        <source>%1 cannot be read: %2.</source>
        <translation>无法读取 %1：%2。</translation>
    </message>
    <message>
        <source>%1 is over the limit of 1 MB.</source>
        <translation>%1 超过了 1 MB 的上限。</translation>
    </message>
    <message>
        <source>%1, line %2, is not valid JSON: %3.</source>
        <translation>%1 第 %2 行不是有效的 JSON：%3。</translation>
    </message>
    <message>
        <source>No Alibaba Cloud AccessKey was found. Set ALIBABA_CLOUD_ACCESS_KEY_ID and ALIBABA_CLOUD_ACCESS_KEY_SECRET, run `aliyun configure`, or enter one.</source>
        <translation>未找到阿里云 AccessKey。请设置 ALIBABA_CLOUD_ACCESS_KEY_ID 和 ALIBABA_CLOUD_ACCESS_KEY_SECRET，运行 `aliyun configure`，或直接输入。</translation>
    </message>
    <message>
        <source>Enter the Alibaba Cloud AccessKey as its id, a colon and its secret.</source>
        <translation>请按“ID:Secret”的格式输入阿里云 AccessKey。</translation>
    </message>
    <message>
        <source>The application&apos;s schema has no primary table.</source>
        <translation>应用结构中没有主表。</translation>
    </message>
    <message>
        <source>The primary table %1 has no RDS or PolarDB data source, so there is no binlog to watch. If it is pushed from MySQL by API, write the pipeline by hand.</source>
        <translation>主表 %1 没有 RDS 或 PolarDB 数据源，因此没有可监控的 binlog。若它是通过 API 从 MySQL 推送的，请手写链路文件。</translation>
    </message>
    <message>
        <source>Under [mysql], set host to the address of the instance %1, and user to a read-only account.</source>
        <translation>请在 [mysql] 下将 host 设为实例 %1 的地址，将 user 设为只读账号。</translation>
    </message>
    <message>
        <source>%1 is left out: no join leads to it from a watched table.</source>
        <translation>已略过 %1：没有监控表与它关联。</translation>
    </message>
    <message>
        <source>The application has more than %1 joins.</source>
        <translation>该应用的关联超过 %1 个。</translation>
    </message>
    <message>
        <source>The join to %1 is left out: no source column fills the field %2.</source>
        <translation>已略过到 %1 的关联：字段 %2 没有对应的源列。</translation>
    </message>
    <message>
        <source>%1 is left out: it has no RDS or PolarDB data source. Its changes still count against the limits.</source>
        <translation>已略过 %1：它没有 RDS 或 PolarDB 数据源。其变更仍占用上限。</translation>
    </message>
    <message>
        <source>%1 is left out: it is on another instance, %2. Its changes still count against the limits.</source>
        <translation>已略过 %1：它在另一个实例 %2 上。其变更仍占用上限。</translation>
    </message>
    <message>
        <source>Check the foreign key to %1. The application does not say which column of %2 it is; %3 is a guess.</source>
        <translation>请核对指向 %1 的外键。应用未说明它是 %2 的哪一列，%3 只是推测。</translation>
    </message>
    <message>
        <source>Some source columns of %1 fill no field of its schema, and count as not synced.</source>
        <translation>%1 的部分源列没有对应的字段，按不同步计算。</translation>
    </message>
    <message>
        <source>Automatic sync is off for %1, so its changes reach search only through your own DTS task or pushes.</source>
        <translation>%1 未开启自动同步，其变更只能通过您自己的 DTS 任务或推送到达搜索端。</translation>
    </message>
    <message>
        <source>The filter of %1 is left out, so all its rows are counted. %2</source>
        <translation>已略过 %1 的过滤条件，因此统计其所有行。%2</translation>
    </message>
    <message>
        <source>%1 has another source, %2.%3, which is left out. Its changes still count against the limits.</source>
        <translation>%1 还有一个数据源 %2.%3，已略过。其变更仍占用上限。</translation>
    </message>
    <message>
        <source>The sources of %1 are merged as %2. Check that no other table has such a name.</source>
        <translation>%1 的各数据源已合并为 %2。请确认没有其他表匹配此名称。</translation>
    </message>
    <message>
        <source>The freshness probe is off. Set probe = true under [search] to turn it on.</source>
        <translation>时效探测未开启。在 [search] 下设置 probe = true 即可开启。</translation>
    </message>
    <message>
        <source>The changes read end in the past, and the index can only be searched as it is now.</source>
        <translation>所读变更止于过去，而索引只能按当前状态搜索。</translation>
    </message>
    <message>
        <source>Freshness is measured on changes from the binlog, which is not being read.</source>
        <translation>时效依据 binlog 中的变更测量，而当前未读取 binlog。</translation>
    </message>
    <message>
        <source>Freshness cannot be measured while MySQL&apos;s changes cannot be read.</source>
        <translation>读不到 MySQL 的变更时无法测量时效。</translation>
    </message>
    <message>
        <source>The index statistics hold no usable %1.%2.</source>
        <translation>索引统计中没有可用的 %1.%2。</translation>
    </message>
    <message>
        <source>The reply holds no index statistics. Check that the url is that of OpenSearch&apos;s REST API.</source>
        <translation>响应中没有索引统计。请确认 url 是 OpenSearch REST API 的地址。</translation>
    </message>
    <message>
        <source>The name matches no open index with an active primary shard.</source>
        <translation>该名称没有匹配到已打开且有活动主分片的索引。</translation>
    </message>
    <message>
        <source>Shard %1 of %2 has no active primary.</source>
        <translation>%2 的分片 %1 没有活动的主分片。</translation>
    </message>
    <message>
        <source>The url under [search] must look like https://host:9200.</source>
        <translation>[search] 下的 url 应形如 https://host:9200。</translation>
    </message>
    <message>
        <source>The url under [search] must not hold a login. Use user and password_env.</source>
        <translation>[search] 下的 url 不能含登录信息。请用 user 和 password_env。</translation>
    </message>
    <message>
        <source>The [search] section names no index.</source>
        <translation>[search] 节未指定索引。</translation>
    </message>
    <message>
        <source>%1 exists already. Replace it?</source>
        <translation>%1 已存在。要替换吗？</translation>
    </message>
    <message>
        <source>%1 has changed since it was opened here. Replace it, and lose those changes and any comments?</source>
        <translation>%1 在此处打开后已被修改。要替换它，并丢弃这些修改和所有注释吗？</translation>
    </message>
    <message>
        <source>%1 has comments, which saving drops. Replace it?</source>
        <translation>%1 含有注释，保存后会丢失。要替换吗？</translation>
    </message>
    <message>
        <source>%1 at %2</source>
        <translation>%1（%2）</translation>
    </message>
    <message>
        <source>Another server now answers at this address, as after a failover.</source>
        <translation>此地址现由另一台服务器响应，可能发生了主备切换。</translation>
    </message>
    <message>
        <source>The binlog was purged or reset before it could be read.</source>
        <translation>binlog 在读取前已被清理或重置。</translation>
    </message>
    <message>
        <source>There are no row counters to estimate from, since performance_schema is off.</source>
        <translation>performance_schema 未开启，没有可供估算的行计数器。</translation>
    </message>
    <message>
        <source>The row counters are off. Enable the instrument wait/io/table/sql/handler and the consumer global_instrumentation in performance_schema.</source>
        <translation>行计数器未开启。请在 performance_schema 中启用 instrument wait/io/table/sql/handler 和 consumer global_instrumentation。</translation>
    </message>
    <message>
        <source>To estimate from row counters, run: %1</source>
        <translation>要按行计数器估算，请执行：%1</translation>
    </message>
    <message>
        <source>Estimated from performance_schema&apos;s row counters and the mean N, with no history. %1</source>
        <translation>按 performance_schema 的行计数器和平均 N 估算，没有历史数据。%1</translation>
    </message>
    <message>
        <source>Row counters have no history, so there is nothing to report without --for. %1</source>
        <translation>行计数器没有历史数据，不加 --for 就没有可报告的内容。%1</translation>
    </message>
    <message>
        <source>The row counters could not be read.</source>
        <translation>无法读取行计数器。</translation>
    </message>
    <message>
        <source>The binlog files overlap in time, so changes may be counted twice.</source>
        <translation>这些 binlog 文件在时间上有重叠，变更可能被重复统计。</translation>
    </message>
    <message>
        <source>Part of the binlog is missing between the files.</source>
        <translation>这些文件之间缺少部分 binlog。</translation>
    </message>
    <message>
        <source>Reading was cancelled.</source>
        <translation>读取已取消。</translation>
    </message>
    <message>
        <source>The files hold nothing of the time asked for.</source>
        <translation>这些文件中没有所选时间的数据。</translation>
    </message>
    <message>
        <source>Connected to MySQL.</source>
        <translation>已连接到 MySQL。</translation>
    </message>
    <message>
        <source>The look-back stopped early. %1</source>
        <translation>回溯提前结束。%1</translation>
    </message>
    <message>
        <source>The look-back starts at the server&apos;s oldest binlog.</source>
        <translation>回溯从服务器最早的 binlog 开始。</translation>
    </message>
    <message>
        <source>The look-back was cancelled.</source>
        <translation>回溯已取消。</translation>
    </message>
    <message>
        <source>For exact counts, set method = &quot;auto&quot; in the pipeline.</source>
        <translation>要精确统计，请在链路文件中设置 method = &quot;auto&quot;。</translation>
    </message>
    <message>
        <source>Exact counts need the binlog, which is off (log_bin).</source>
        <translation>精确统计需要 binlog，但它未开启（log_bin）。</translation>
    </message>
    <message>
        <source>Exact counts need row events, but binlog_format is %1. Run: SET GLOBAL binlog_format = ROW;</source>
        <translation>精确统计需要行事件，但 binlog_format 为 %1。请执行：SET GLOBAL binlog_format = ROW;</translation>
    </message>
    <message>
        <source>Exact counts need the binlog, which this account may not read. Run: %1</source>
        <translation>精确统计需要 binlog，但此账号无权读取。请执行：%1</translation>
    </message>
    <message>
        <source>The breach is over; this is for a repeat of it. %1</source>
        <translation>超限已结束，以下建议用于应对再次发生。%1</translation>
    </message>
    <message>
        <source>There is no data to base a request on.</source>
        <translation>没有可作为申请依据的数据。</translation>
    </message>
    <message>
        <source>Neither option is needed: triggered writes fit within the limit.</source>
        <translation>两种方案都不需要：触发更新未超出上限。</translation>
    </message>
    <message>
        <source>No cap is needed: the limit in force already leaves room for primary changes.</source>
        <translation>无需降低上限：当前上限已为主表变更留出余量。</translation>
    </message>
    <message>
        <source>Neither option helps: fan-out is not the cause.</source>
        <translation>两种方案都无效：原因不在扇出。</translation>
    </message>
    <message>
        <source>Neither option helps: sync has stopped.</source>
        <translation>两种方案都无效：同步已停止。</translation>
    </message>
    <message>
        <source>No change of the limit is requested.</source>
        <translation>不申请调整上限。</translation>
    </message>
    <message>
        <source>Cap the triggered limit at %2 TPS, down from %1.</source>
        <translation>将触发更新上限从 %1 降低到 %2 TPS。</translation>
    </message>
    <message>
        <source>Raise the triggered limit from %1 to %2 TPS until the backlog has cleared.</source>
        <translation>将触发更新上限从 %1 提高到 %2 TPS，直到积压消化完毕。</translation>
    </message>
    <message>
        <source>Raise the triggered limit from %1 to %2 TPS.</source>
        <translation>将触发更新上限从 %1 提高到 %2 TPS。</translation>
    </message>
    <message>
        <source>%1 This is not recommended. %2</source>
        <translation>%1不建议这样做。%2</translation>
    </message>
    <message>
        <source>Secondary sync keeps up with the present load.</source>
        <translation>附表同步能跟上当前负载。</translation>
    </message>
    <message>
        <source>Secondary sync falls behind while this load lasts.</source>
        <translation>只要该负载持续，附表同步就会不断落后。</translation>
    </message>
    <message>
        <source>The backlog clears in about %1 instead of %2.</source>
        <translation>积压约 %1消化完毕，原需 %2。</translation>
    </message>
    <message>
        <source>The backlog clears in about %1.</source>
        <translation>积压约 %1消化完毕。</translation>
    </message>
    <message>
        <source>Primary changes stay on time.</source>
        <translation>主表变更不会延迟。</translation>
    </message>
    <message>
        <source>Primary changes are delayed whenever the new limit is used in full.</source>
        <translation>新上限用满时，主表变更会延迟。</translation>
    </message>
    <message>
        <source>Primary changes are delayed if the writer manages less than %1 documents a second.</source>
        <translation>若写入能力低于每秒 %1 条文档，主表变更会延迟。</translation>
    </message>
    <message>
        <source>These changes to %1 rewrite %2 documents each. Flatten the join into the primary table, or look its fields up at query time.</source>
        <translation>%1 的这些变更平均每次重写 %2 条文档。请将它并入主表做成宽表，或在查询时再取其字段。</translation>
    </message>
    <message>
        <source>Move busy tables that search does not use to another database.</source>
        <translation>将搜索用不到的高频更新表迁到其他数据库。</translation>
    </message>
    <message>
        <source>%1 above the limit of %2 for %3, peak %4. %5</source>
        <translation>%1超过上限 %2，持续 %3，峰值 %4。%5</translation>
    </message>
    <message>
        <source>The connection to MySQL has failed.</source>
        <translation>与 MySQL 的连接失败。</translation>
    </message>
    <message>
        <source>JoinWatch is still connecting to MySQL.</source>
        <translation>JoinWatch 仍在连接 MySQL。</translation>
    </message>
    <message>
        <source>No second of this time range has been read.</source>
        <translation>此时间范围的数据尚未读取。</translation>
    </message>
    <message>
        <source>Nothing has been read from MySQL for %1.</source>
        <translation>已有 %1未从 MySQL 读到数据。</translation>
    </message>
    <message>
        <source>Some changes could not be counted.</source>
        <translation>部分变更无法统计。</translation>
    </message>
    <message>
        <source>Figures are estimated for %1, first at %2.</source>
        <translation>有 %1的数值为估算，最早在 %2。</translation>
    </message>
    <message>
        <source>There is no data for %1, first at %2.</source>
        <translation>有 %1没有数据，最早在 %2。</translation>
    </message>
    <message>
        <source>Counts are too low for %1, first at %2.</source>
        <translation>有 %1的计数偏低，最早在 %2。</translation>
    </message>
    <message>
        <source>N is still being looked up for %1, first at %2.</source>
        <translation>有 %1的 N 仍在查询，最早在 %2。</translation>
    </message>
    <message>
        <source>Only the last %1 are analysed; earlier changes are left out.</source>
        <translation>只分析最近 %1，更早的变更未计入。</translation>
    </message>
    <message>
        <source>History is still being read.</source>
        <translation>仍在读取历史。</translation>
    </message>
    <message>
        <source>The figures start later than asked. %1</source>
        <translation>数据的起点晚于所选时间。%1</translation>
    </message>
    <message>
        <source>The pipeline has no [search] section.</source>
        <translation>链路中没有 [search] 节。</translation>
    </message>
    <message>
        <source>No recent change has been followed into search.</source>
        <translation>尚未跟踪到近期变更到达搜索端。</translation>
    </message>
    <message>
        <source>The search side does not answer.</source>
        <translation>搜索端没有响应。</translation>
    </message>
    <message>
        <source>OK</source>
        <translation>正常</translation>
    </message>
    <message>
        <source>Warning</source>
        <translation>警告</translation>
    </message>
    <message>
        <source>Unknown</source>
        <translation>未知</translation>
    </message>
    <message>
        <source>Critical</source>
        <translation>严重</translation>
    </message>
    <message>
        <source>measured</source>
        <translation>实测</translation>
    </message>
    <message>
        <source>estimated</source>
        <translation>估算</translation>
    </message>
    <message>
        <source>modelled</source>
        <translation>模型推算</translation>
    </message>
    <message>
        <source>Combined changes</source>
        <translation>合计变更</translation>
    </message>
    <message>
        <source>Triggered writes</source>
        <translation>触发更新</translation>
    </message>
    <message>
        <source>Fan-out N</source>
        <translation>扇出 N</translation>
    </message>
    <message>
        <source>Source volume</source>
        <translation>源库增量</translation>
    </message>
    <message>
        <source>Engine writes</source>
        <translation>引擎写入量</translation>
    </message>
    <message>
        <source>Real-time sync is not guaranteed for primary or secondary tables.</source>
        <translation>主表和附表都无法保证实时同步。</translation>
    </message>
    <message>
        <source>Sync of both primary and secondary tables may be delayed.</source>
        <translation>主表和附表的同步都可能延迟。</translation>
    </message>
    <message>
        <source>High fan-out raises the risk of exceeding the TPS limits.</source>
        <translation>扇出过高会增加超出 TPS 上限的风险。</translation>
    </message>
    <message>
        <source>Sync is throttled; unwatched tables of the database count too.</source>
        <translation>同步会被限流；该库中未监控的表也计算在内。</translation>
    </message>
    <message>
        <source>The speed of writes into the engine is capped.</source>
        <translation>写入引擎的速度会受限。</translation>
    </message>
    <message>
        <source>%1 TPS</source>
        <translation>%1 TPS</translation>
    </message>
    <message>
        <source>%1 MB/s</source>
        <translation>%1 MB/s</translation>
    </message>
    <message>
        <source>%1: %2, above the limit of %3.</source>
        <translation>%1：%2，超过上限 %3。</translation>
    </message>
    <message>
        <source>%1: back down to %2 against the limit of %3, but only for a few seconds so far.</source>
        <translation>%1：已回落到 %2（上限 %3），但才持续几秒。</translation>
    </message>
    <message>
        <source>%1: %2, close to the limit of %3.</source>
        <translation>%1：%2，接近上限 %3。</translation>
    </message>
    <message>
        <source>joined tables</source>
        <translation>附表</translation>
    </message>
    <message>
        <source>Changes to %1 are at least %2 behind.</source>
        <translation>%1的变更已延迟至少 %2。</translation>
    </message>
    <message>
        <source>At %1 one transaction changed %2 row of %3 and caused %4 document writes.</source>
        <translation>%1，一个事务变更了 %3 的 %2 行，产生 %4 条文档写入。</translation>
    </message>
    <message>
        <source>At %1 one transaction changed %2 rows of %3 and caused %4 document writes.</source>
        <translation>%1，一个事务变更了 %3 的 %2 行，产生 %4 条文档写入。</translation>
    </message>
    <message>
        <source>Changes to %1 are %2 behind.</source>
        <translation>%1 的变更已延迟 %2。</translation>
    </message>
    <message>
        <source>Alibaba Cloud is throttling %1 pushes a second.</source>
        <translation>阿里云每秒限流 %1 次推送。</translation>
    </message>
    <message>
        <source>%1 went above the limit of %2.</source>
        <translation>%1超过了上限 %2。</translation>
    </message>
    <message>
        <source>No data: changes in MySQL cannot be counted.</source>
        <translation>无数据：无法统计 MySQL 的变更。</translation>
    </message>
    <message>
        <source>No data from search, so its state is unknown.</source>
        <translation>没有搜索端的数据，其状态未知。</translation>
    </message>
    <message>
        <source>Rates in MySQL are within the limits.</source>
        <translation>MySQL 的各项速率均未超限。</translation>
    </message>
    <message>
        <source>Above it: %1</source>
        <translation>超限后：%1</translation>
    </message>
    <message>
        <source>This sync is not known to throttle. On Alibaba Cloud, above it: %1</source>
        <translation>此同步任务未设为会限流。在阿里云上，超限后：%1</translation>
    </message>
    <message>
        <source>In the last minute each secondary change rewrote %1 documents, above the advised %2.</source>
        <translation>最近一分钟，每次附表变更重写 %1 条文档，高于建议值 %2。</translation>
    </message>
    <message>
        <source>All rates are within their limits.</source>
        <translation>各项速率均未超限。</translation>
    </message>
    <message>
        <source>All rates are within their limits, and search is up to date.</source>
        <translation>各项速率均未超限，搜索端数据已是最新。</translation>
    </message>
    <message>
        <source>The rates are estimates.</source>
        <translation>速率为估算值。</translation>
    </message>
    <message>
        <source>The last breach began at %1: %2, peak %3.</source>
        <translation>最近一次超限始于 %1：%2，峰值 %3。</translation>
    </message>
    <message>
        <source>Freshness in search is not measured.</source>
        <translation>未测量搜索端的时效。</translation>
    </message>
    <message>
        <source>%1 s</source>
        <translation>%1 秒</translation>
    </message>
    <message>
        <source>%1 min</source>
        <translation>%1 分钟</translation>
    </message>
    <message>
        <source>%1 h</source>
        <translation>%1 小时</translation>
    </message>
    <message>
        <source>%1 d</source>
        <translation>%1 天</translation>
    </message>
    <message>
        <source>Condition %1 compares with null, which needs = or !=.</source>
        <translation>条件 %1 与 null 比较，只能用 = 或 !=。</translation>
    </message>
    <message>
        <source>This is required.</source>
        <translation>此项必填。</translation>
    </message>
    <message>
        <source>This must be the name of an environment variable, such as &quot;SHOP_PASSWORD&quot;: not the password, and with no $.</source>
        <translation>此处应为环境变量名，如 &quot;SHOP_PASSWORD&quot;：不是密码本身，也不带 $。</translation>
    </message>
    <message>
        <source>A pipeline never holds a secret, so an address has no login or query. Use the keys user and password_env.</source>
        <translation>链路文件不保存任何密钥，因此地址不能含登录信息或查询串。请用 user 和 password_env。</translation>
    </message>
    <message>
        <source>This must be an address such as &quot;https://search.example.com:9200&quot;.</source>
        <translation>此处应为地址，如 &quot;https://search.example.com:9200&quot;。</translation>
    </message>
    <message>
        <source>This must be a host alone. The port and the socket have keys of their own.</source>
        <translation>此处只填主机。端口和套接字有各自的配置项。</translation>
    </message>
    <message>
        <source>&quot;pinned&quot; needs tls_fingerprint.</source>
        <translation>&quot;pinned&quot; 需要 tls_fingerprint。</translation>
    </message>
    <message>
        <source>This key belongs to kind = &quot;%1&quot;.</source>
        <translation>此配置项属于 kind = &quot;%1&quot;。</translation>
    </message>
    <message>
        <source>This must be a region id, such as &quot;cn-hangzhou&quot;.</source>
        <translation>此处应为地域 ID，如 &quot;cn-hangzhou&quot;。</translation>
    </message>
    <message>
        <source>This must be the user alone. Name the password&apos;s variable with password_env.</source>
        <translation>此处只填用户名。密码所在的环境变量请用 password_env 指定。</translation>
    </message>
    <message>
        <source>This must be &quot;table&quot; or &quot;database.table&quot;.</source>
        <translation>此处应为 &quot;表&quot; 或 &quot;数据库.表&quot;。</translation>
    </message>
    <message>
        <source>No database is named. Set database in [mysql], or write &quot;database.table&quot;.</source>
        <translation>未指定数据库。请在 [mysql] 下设置 database，或写成 &quot;数据库.表&quot;。</translation>
    </message>
    <message>
        <source>This must have as many columns as foreign_key.</source>
        <translation>列数必须与 foreign_key 相同。</translation>
    </message>
    <message>
        <source>No other table is called &quot;%1&quot;.</source>
        <translation>没有其他名为“%1”的表。</translation>
    </message>
    <message>
        <source>&quot;%1&quot; could mean more than one table or join. Give the one that you mean an alias, and name that here.</source>
        <translation>“%1”可能指多个表或关联。请给目标设置 alias，并在此填写该别名。</translation>
    </message>
    <message>
        <source>Another table is already called &quot;%1&quot;.</source>
        <translation>已有其他表名为“%1”。</translation>
    </message>
    <message>
        <source>This join is already listed, and would be counted twice.</source>
        <translation>此关联已经列出，会被重复统计。</translation>
    </message>
    <message>
        <source>The parents form a cycle that never reaches the primary table.</source>
        <translation>各 parent 构成了环，无法到达主表。</translation>
    </message>
    <message>
        <source>A [primary] section that names the primary table is required.</source>
        <translation>必须有指定主表的 [primary] 节。</translation>
    </message>
    <message>
        <source>A pipeline can have at most %1 secondary tables.</source>
        <translation>一条链路最多有 %1 张附表。</translation>
    </message>
    <message>
        <source>Did you mean &quot;%1&quot;?</source>
        <translation>是否想写“%1”？</translation>
    </message>
    <message>
        <source>A pipeline never holds a secret. Remove this line, and name an environment variable with password_env or use an option file, a profile or the keychain.</source>
        <translation>链路文件不保存任何密钥。请删除此行，改用 password_env 指定环境变量，或使用选项文件、profile 或密钥环。</translation>
    </message>
    <message>
        <source>Write key = &quot;text&quot;, with straight quotes.</source>
        <translation>请写成 key = &quot;文本&quot;，使用半角直引号。</translation>
    </message>
    <message>
        <source>Save the file as UTF-8.</source>
        <translation>请将文件保存为 UTF-8。</translation>
    </message>
    <message>
        <source>This line holds a no-break or full-width space, or a lone carriage return. Type it again.</source>
        <translation>此行含有不换行空格、全角空格或单独的回车符。请重新输入。</translation>
    </message>
    <message>
        <source>Give each key and [section] once, and each joined table its own [[secondary]].</source>
        <translation>每个配置项和 [节] 只写一次，每张附表各用一个 [[secondary]]。</translation>
    </message>
    <message>
        <source>Put text that holds a backslash in single quotes.</source>
        <translation>含反斜杠的文本请用单引号。</translation>
    </message>
    <message>
        <source>This is not valid TOML (%1). %2</source>
        <translation>这不是有效的 TOML（%1）。%2</translation>
    </message>
    <message>
        <source>Unknown key. The keys here are: %1.</source>
        <translation>未知的配置项。此处可用：%1。</translation>
    </message>
    <message>
        <source>Unknown key.</source>
        <translation>未知的配置项。</translation>
    </message>
    <message>
        <source>Write this once, as a section that starts with [%1].</source>
        <translation>此项只写一次，写成以 [%1] 开头的节。</translation>
    </message>
    <message>
        <source>Write each as a section that starts with [[%1]].</source>
        <translation>每项各写成以 [[%1]] 开头的节。</translation>
    </message>
    <message>
        <source>This must be text in quotes.</source>
        <translation>此处应为带引号的文本。</translation>
    </message>
    <message>
        <source>This holds a control character. Put text that holds a backslash in single quotes.</source>
        <translation>此处含有控制字符。含反斜杠的文本请用单引号。</translation>
    </message>
    <message>
        <source>This must be true or false, without quotes.</source>
        <translation>此处应为 true 或 false，不加引号。</translation>
    </message>
    <message>
        <source>This must be a number from %1 to %2, without quotes or commas.</source>
        <translation>此处应为 %1 到 %2 之间的数，不加引号和逗号。</translation>
    </message>
    <message>
        <source>Write several columns as a list: [&quot;a&quot;, &quot;b&quot;].</source>
        <translation>多列请写成列表：[&quot;a&quot;, &quot;b&quot;]。</translation>
    </message>
    <message>
        <source>A column name is empty.</source>
        <translation>有列名为空。</translation>
    </message>
    <message>
        <source>A column is named twice.</source>
        <translation>有列名重复。</translation>
    </message>
    <message>
        <source>Write this as { column = &quot;field&quot; }.</source>
        <translation>请写成 { 列 = &quot;字段&quot; }。</translation>
    </message>
    <message>
        <source>This must be one of: &quot;%1&quot;.</source>
        <translation>此处应为以下之一：&quot;%1&quot;。</translation>
    </message>
    <message>
        <source>Figure</source>
        <translation>指标</translation>
    </message>
    <message>
        <source>Now</source>
        <translation>当前</translation>
    </message>
    <message>
        <source>Limit</source>
        <translation>上限</translation>
    </message>
    <message>
        <source>Peak</source>
        <translation>峰值</translation>
    </message>
    <message>
        <source>Time over</source>
        <translation>超限时长</translation>
    </message>
    <message>
        <source>Status</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>Basis</source>
        <translation>依据</translation>
    </message>
    <message>
        <source>worst key %1</source>
        <translation>单键最大 %1</translation>
    </message>
    <message>
        <source>Backlog: %1 documents, clearing in about %2 (%3).</source>
        <translation>积压：%1 条文档，约 %2消化完毕（%3）。</translation>
    </message>
    <message>
        <source>Backlog: %1 documents, not clearing at this load (%2).</source>
        <translation>积压：%1 条文档，按当前负载无法消化（%2）。</translation>
    </message>
    <message>
        <source>%1: not measured. %2</source>
        <translation>%1：未测量。%2</translation>
    </message>
    <message>
        <source>%1: at least %2 (measured).</source>
        <translation>%1：至少 %2（实测）。</translation>
    </message>
    <message>
        <source>%1: %2 (measured).</source>
        <translation>%1：%2（实测）。</translation>
    </message>
    <message>
        <source>Primary delay</source>
        <translation>主表延迟</translation>
    </message>
    <message>
        <source>Secondary delay</source>
        <translation>附表延迟</translation>
    </message>
    <message>
        <source>Table</source>
        <translation>表</translation>
    </message>
    <message>
        <source>Inserts</source>
        <translation>插入</translation>
    </message>
    <message>
        <source>Updates</source>
        <translation>更新</translation>
    </message>
    <message>
        <source>Deletes</source>
        <translation>删除</translation>
    </message>
    <message>
        <source>Documents</source>
        <translation>文档数</translation>
    </message>
    <message>
        <source>Share</source>
        <translation>占比</translation>
    </message>
    <message>
        <source>Weighted N</source>
        <translation>加权 N</translation>
    </message>
    <message>
        <source>Ratio</source>
        <translation>行数比</translation>
    </message>
    <message>
        <source>Avoidable</source>
        <translation>可避免</translation>
    </message>
    <message>
        <source>Safe rows/s</source>
        <translation>安全速率（行/秒）</translation>
    </message>
    <message>
        <source>Hot key</source>
        <translation>热点键</translation>
    </message>
    <message>
        <source>Changes</source>
        <translation>变更次数</translation>
    </message>
    <message>
        <source>Transaction</source>
        <translation>事务</translation>
    </message>
    <message>
        <source>Rows</source>
        <translation>行数</translation>
    </message>
    <message>
        <source>Position</source>
        <translation>位点</translation>
    </message>
    <message>
        <source>Statement</source>
        <translation>语句</translation>
    </message>
    <message>
        <source>%1 earlier, not listed.</source>
        <translation>更早的 %1 次未列出。</translation>
    </message>
    <message>
        <source>complete</source>
        <translation>完整</translation>
    </message>
    <message>
        <source>incomplete</source>
        <translation>不完整</translation>
    </message>
    <message>
        <source>Sync</source>
        <translation>同步</translation>
    </message>
    <message>
        <source>In all: %1 changed rows and %2 triggered writes (%3).</source>
        <translation>总计：变更 %1 行，触发更新 %2 次（%3）。</translation>
    </message>
    <message>
        <source>Breaches</source>
        <translation>超限记录</translation>
    </message>
    <message>
        <source>Notes</source>
        <translation>说明</translation>
    </message>
    <message>
        <source>ok</source>
        <translation>正常</translation>
    </message>
    <message>
        <source>note</source>
        <translation>提示</translation>
    </message>
    <message>
        <source>warning</source>
        <translation>警告</translation>
    </message>
    <message>
        <source>problem</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>Ready to watch.</source>
        <translation>可以开始监控。</translation>
    </message>
    <message>
        <source>JoinWatch can watch this pipeline, with the limits that the warnings name.</source>
        <translation>JoinWatch 可以监控此链路，但有警告中所述的局限。</translation>
    </message>
    <message>
        <source>JoinWatch cannot watch all of this pipeline until the problems are fixed.</source>
        <translation>解决这些问题之前，JoinWatch 无法完整监控此链路。</translation>
    </message>
    <message>
        <source>%1: %2</source>
        <translation>%1：%2</translation>
    </message>
    <message>
        <source>Pick the primary table first.</source>
        <translation>请先选择主表。</translation>
    </message>
    <message>
        <source>binlog</source>
        <translation>binlog</translation>
    </message>
    <message>
        <source>counters</source>
        <translation>计数器</translation>
    </message>
    <message>
        <source>connecting…</source>
        <translation>正在连接…</translation>
    </message>
    <message>
        <source>login refused</source>
        <translation>登录被拒</translation>
    </message>
    <message>
        <source>failed, retrying</source>
        <translation>失败，正在重试</translation>
    </message>
    <message>
        <source>not live</source>
        <translation>非实时</translation>
    </message>
    <message>
        <source>no data yet</source>
        <translation>暂无数据</translation>
    </message>
    <message>
        <source>%1 old</source>
        <translation>%1前</translation>
    </message>
    <message>
        <source>Reading history from the binlog: %1 of %2 MB.</source>
        <translation>正在从 binlog 读取历史：%1 / %2 MB。</translation>
    </message>
    <message>
        <source>Reading history from the binlog.</source>
        <translation>正在从 binlog 读取历史。</translation>
    </message>
    <message>
        <source>The backlog began before %1, so its cause is not in this history.</source>
        <translation>积压始于 %1 之前，其原因不在已读取的历史中。</translation>
    </message>
    <message>
        <source>no search side</source>
        <translation>未配置搜索端</translation>
    </message>
    <message>
        <source>Add the search side to the pipeline to see delivered writes and freshness.</source>
        <translation>在链路中添加搜索端，即可查看已写入量和时效。</translation>
    </message>
    <message>
        <source>%1 documents</source>
        <translation>%1 条文档</translation>
    </message>
    <message>
        <source>no data</source>
        <translation>无数据</translation>
    </message>
    <message>
        <source>load on MySQL: %1 connection, %2 queries/s</source>
        <translation>对 MySQL 的负载：%1 个连接，%2 次查询/秒</translation>
    </message>
    <message>
        <source>load on MySQL: %1 connections, %2 queries/s</source>
        <translation>对 MySQL 的负载：%1 个连接，%2 次查询/秒</translation>
    </message>
    <message>
        <source>limits: combined %1, triggered %2, N %3, source %4, engine %5</source>
        <translation>上限：合计 %1，触发 %2，N %3，源库 %4，引擎 %5</translation>
    </message>
    <message>
        <source>limits, not enforced: combined %1, triggered %2, N %3, source %4, engine %5</source>
        <translation>上限（不限流）：合计 %1，触发 %2，N %3，源库 %4，引擎 %5</translation>
    </message>
    <message>
        <source>MySQL refused the login.</source>
        <translation>MySQL 拒绝登录。</translation>
    </message>
    <message>
        <source>JoinWatch keeps trying, and recovers by itself.</source>
        <translation>JoinWatch 会持续重试并自动恢复。</translation>
    </message>
    <message>
        <source>A transaction open since %1 has changed %2 rows and has not committed yet.</source>
        <translation>一个始于 %1 的事务已变更 %2 行，尚未提交。</translation>
    </message>
    <message>
        <source>%1 rows/s</source>
        <translation>%1 行/秒</translation>
    </message>
    <message>
        <source>not committed</source>
        <translation>未提交</translation>
    </message>
    <message>
        <source>Open since %1. Its writes reach search only once it commits.</source>
        <translation>始于 %1。提交后其写入才会到达搜索端。</translation>
    </message>
    <message>
        <source>Breach</source>
        <translation>超限</translation>
    </message>
    <message>
        <source>Schema</source>
        <translation>表结构</translation>
    </message>
    <message>
        <source>Index</source>
        <translation>索引</translation>
    </message>
    <message>
        <source>Documents caused</source>
        <translation>产生文档数</translation>
    </message>
    <message>
        <source>Documents that the sync has to write.</source>
        <translation>同步任务需要写入的文档数。</translation>
    </message>
    <message>
        <source>Rows inserted in the range.</source>
        <translation>此范围内插入的行数。</translation>
    </message>
    <message>
        <source>Rows updated in the range.</source>
        <translation>此范围内更新的行数。</translation>
    </message>
    <message>
        <source>Rows deleted in the range.</source>
        <translation>此范围内删除的行数。</translation>
    </message>
    <message>
        <source>Documents for each changed row, over the range.</source>
        <translation>此范围内每个变更行对应的文档数。</translation>
    </message>
    <message>
        <source>Its part of all documents caused.</source>
        <translation>在产生的全部文档中所占的比例。</translation>
    </message>
    <message>
        <source>The part of its triggered writes that came from updates changing no synced column. Needs the table&apos;s columns in the pipeline.</source>
        <translation>其触发更新中，来自不涉及同步字段的更新的比例。需要在链路中填写该表的 columns。</translation>
    </message>
    <message>
        <source>Safe pace</source>
        <translation>安全速率</translation>
    </message>
    <message>
        <source>How fast a batch job can change this table and stay within the limits, beside the other tables&apos; load.</source>
        <translation>计入其他表的负载后，批量任务变更此表而不超限的最高速率。</translation>
    </message>
    <message>
        <source>Largest transaction</source>
        <translation>最大事务</translation>
    </message>
    <message>
        <source>Documents caused by one commit.</source>
        <translation>单次提交产生的文档数。</translation>
    </message>
    <message>
        <source>No changes have been read for this range.</source>
        <translation>此范围内尚未读到变更。</translation>
    </message>
    <message>
        <source>Hot keys</source>
        <translation>热点键</translation>
    </message>
    <message>
        <source>Key</source>
        <translation>键</translation>
    </message>
    <message>
        <source>The key of a secondary row.</source>
        <translation>附表行的键。</translation>
    </message>
    <message>
        <source>A lower bound: only the hottest keys are tracked.</source>
        <translation>这是下限：只跟踪最热的键。</translation>
    </message>
    <message>
        <source>N</source>
        <translation>N</translation>
    </message>
    <message>
        <source>Documents for each change of this key.</source>
        <translation>此键每次变更对应的文档数。</translation>
    </message>
    <message>
        <source>Its part of all triggered writes.</source>
        <translation>在全部触发更新中所占的比例。</translation>
    </message>
    <message>
        <source>Busiest at</source>
        <translation>高峰时刻</translation>
    </message>
    <message>
        <source>No secondary key was seen changing in this range.</source>
        <translation>此范围内未见附表键变更。</translation>
    </message>
    <message>
        <source>Transactions</source>
        <translation>事务</translation>
    </message>
    <message>
        <source>Time</source>
        <translation>时间</translation>
    </message>
    <message>
        <source>When it committed, or started if it is still open.</source>
        <translation>提交时间；未提交的事务为开始时间。</translation>
    </message>
    <message>
        <source>GTID or position</source>
        <translation>GTID 或位点</translation>
    </message>
    <message>
        <source>Shown where the server logs it.</source>
        <translation>服务器有记录时才显示。</translation>
    </message>
    <message>
        <source>Events</source>
        <translation>事件</translation>
    </message>
    <message>
        <source>Kind</source>
        <translation>类型</translation>
    </message>
    <message>
        <source>Event</source>
        <translation>事件</translation>
    </message>
    <message>
        <source>No breach, schema change or reconnection was seen in this range.</source>
        <translation>此范围内未见超限、表结构变更或重连。</translation>
    </message>
    <message>
        <source>Keys over the fan-out limit: %1. The worst has N = %2.</source>
        <translation>超过扇出上限的键：%1 个，最大 N = %2。</translation>
    </message>
    <message>
        <source>The join has no usable index.</source>
        <translation>此关联没有可用索引。</translation>
    </message>
    <message>
        <source>%1 is the primary table: %2.</source>
        <translation>%1 是主表：%2。</translation>
    </message>
    <message>
        <source>primary · %1</source>
        <translation>主表 · %1</translation>
    </message>
    <message>
        <source>%1 is joined by %2 of %3: %4.</source>
        <translation>%1 通过 %3 的 %2 关联：%4。</translation>
    </message>
    <message>
        <source>Fan-out</source>
        <translation>扇出</translation>
    </message>
    <message>
        <source>This pipeline has no secondary table.</source>
        <translation>此链路没有附表。</translation>
    </message>
    <message>
        <source>Fan-out of %1</source>
        <translation>%1 的扇出</translation>
    </message>
    <message>
        <source>limit %1</source>
        <translation>上限 %1</translation>
    </message>
    <message>
        <source>No keys have been counted yet.</source>
        <translation>尚未统计任何键。</translation>
    </message>
    <message>
        <source>The census is turned off in the pipeline.</source>
        <translation>链路中已关闭普查。</translation>
    </message>
    <message>
        <source>p50 %1 · p99 %2 · max %3</source>
        <translation>p50 %1 · p99 %2 · 最大 %3</translation>
    </message>
    <message>
        <source>%1 counted · max so far %2</source>
        <translation>已统计 %1 · 目前最大 %2</translation>
    </message>
    <message>
        <source>not exact</source>
        <translation>不精确</translation>
    </message>
    <message>
        <source>others</source>
        <translation>其他</translation>
    </message>
    <message>
        <source>Over the limit: %1</source>
        <translation>超限后：%1</translation>
    </message>
    <message>
        <source>primary</source>
        <translation>主表</translation>
    </message>
    <message>
        <source>secondary</source>
        <translation>附表</translation>
    </message>
    <message>
        <source>Demand and delivered, documents/s</source>
        <translation>应写入与已写入（文档/秒）</translation>
    </message>
    <message>
        <source>Demand is primary changes plus triggered writes. Delivered is what the search side reports as indexed or deleted. No-ops are updates that changed nothing.</source>
        <translation>应写入是主表变更加触发更新。已写入是搜索端报告已索引或已删除的文档。空更新是没有改变任何内容的更新。</translation>
    </message>
    <message>
        <source>demand</source>
        <translation>应写入</translation>
    </message>
    <message>
        <source>delivered</source>
        <translation>已写入</translation>
    </message>
    <message>
        <source>delivered (not measured)</source>
        <translation>已写入（未测量）</translation>
    </message>
    <message>
        <source>no-ops</source>
        <translation>空更新</translation>
    </message>
    <message>
        <source>Freshness, delay (measured)</source>
        <translation>时效：延迟（实测）</translation>
    </message>
    <message>
        <source>The time from a commit in MySQL until search shows it.</source>
        <translation>从 MySQL 提交到搜索端可见所用的时间。</translation>
    </message>
    <message>
        <source>Not measured. %1</source>
        <translation>未测量。%1</translation>
    </message>
    <message>
        <source>pushes throttled</source>
        <translation>推送被限流</translation>
    </message>
    <message>
        <source>Demand and delivered</source>
        <translation>应写入与已写入</translation>
    </message>
    <message>
        <source>Freshness</source>
        <translation>时效</translation>
    </message>
    <message>
        <source>Combined changes, rows/s</source>
        <translation>合计变更（行/秒）</translation>
    </message>
    <message>
        <source>Rows inserted, updated or deleted each second, by table.</source>
        <translation>各表每秒插入、更新或删除的行数。</translation>
    </message>
    <message>
        <source>Triggered writes, documents/s</source>
        <translation>触发更新（文档/秒）</translation>
    </message>
    <message>
        <source>Documents rewritten each second because a secondary row changed, by table.</source>
        <translation>各附表的行变更每秒导致重写的文档数。</translation>
    </message>
    <message>
        <source>No data</source>
        <translation>无数据</translation>
    </message>
    <message>
        <source>Over</source>
        <translation>超限</translation>
    </message>
    <message>
        <source>Was over</source>
        <translation>曾超限</translation>
    </message>
    <message>
        <source>Near</source>
        <translation>接近上限</translation>
    </message>
    <message>
        <source>peak %1</source>
        <translation>峰值 %1</translation>
    </message>
    <message>
        <source>Documents rewritten for each changed secondary row, over the last 60 s. The worst key is the largest N that any one key has.</source>
        <translation>最近 60 秒内，每个变更的附表行导致重写的文档数。“单键最大”是所有键中最大的 N。</translation>
    </message>
    <message>
        <source>/ %1 weighted</source>
        <translation>/ %1 加权</translation>
    </message>
    <message>
        <source>no secondary change in 60 s</source>
        <translation>60 秒内无附表变更</translation>
    </message>
    <message>
        <source>Volume</source>
        <translation>数据量</translation>
    </message>
    <message>
        <source>Binlog written by the source database, unwatched tables included, over the last 10 s. The engine figure is demand times the size of a document.</source>
        <translation>最近 10 秒源库写入的 binlog，含未监控的表。引擎写入量是应写入的文档数乘以文档大小。</translation>
    </message>
    <message>
        <source>engine %1 / %2</source>
        <translation>引擎 %1 / %2</translation>
    </message>
    <message>
        <source>Engine</source>
        <translation>引擎</translation>
    </message>
    <message>
        <source>Backlog</source>
        <translation>积压</translation>
    </message>
    <message>
        <source>documents</source>
        <translation>条文档</translation>
    </message>
    <message>
        <source>Not clearing</source>
        <translation>无法消化</translation>
    </message>
    <message>
        <source>growing %1/s</source>
        <translation>每秒增加 %1</translation>
    </message>
    <message>
        <source>falling %1/s</source>
        <translation>每秒减少 %1</translation>
    </message>
    <message>
        <source>since %1</source>
        <translation>自 %1 起</translation>
    </message>
    <message>
        <source>The time from a commit in MySQL until search shows it, for the side that is further behind.</source>
        <translation>从 MySQL 提交到搜索端可见所用的时间，取延迟较大的一方。</translation>
    </message>
    <message>
        <source>Not measured</source>
        <translation>未测量</translation>
    </message>
    <message>
        <source>Stale</source>
        <translation>滞后</translation>
    </message>
    <message>
        <source>secondary %1</source>
        <translation>附表 %1</translation>
    </message>
    <message>
        <source>primary %1</source>
        <translation>主表 %1</translation>
    </message>
    <message>
        <source>secondary not measured</source>
        <translation>附表未测量</translation>
    </message>
    <message>
        <source>primary not measured</source>
        <translation>主表未测量</translation>
    </message>
    <message>
        <source>Combined</source>
        <translation>合计变更</translation>
    </message>
    <message>
        <source>Rows inserted, updated or deleted in all watched tables each second, as a mean of the last 10 s. The peak is the busiest second of the range.</source>
        <translation>所有监控表每秒插入、更新或删除的行数，取最近 10 秒的平均值。峰值是此范围内最繁忙的一秒。</translation>
    </message>
    <message>
        <source>Triggered</source>
        <translation>触发更新</translation>
    </message>
    <message>
        <source>Documents rewritten each second because a secondary row changed, as a mean of the last 10 s. The peak is the busiest second of the range.</source>
        <translation>附表行变更每秒导致重写的文档数，取最近 10 秒的平均值。峰值是此范围内最繁忙的一秒。</translation>
    </message>
    <message>
        <source>keys masked</source>
        <translation>键值已脱敏</translation>
    </message>
    <message>
        <source>The name of a picture must end in .png, .svg or .pdf, and %1 does not.</source>
        <translation>图片文件名须以 .png、.svg 或 .pdf 结尾，%1 不符合。</translation>
    </message>
    <message>
        <source>A picture cannot be %1. Choose a size from %2 to %3.</source>
        <translation>图片尺寸不能是 %1。请在 %2 到 %3 之间选择。</translation>
    </message>
    <message>
        <source>The scale of a picture must be from 1 to %1.</source>
        <translation>图片倍率须在 1 到 %1 之间。</translation>
    </message>
    <message>
        <source>This must be a number above zero, such as 1500 or 2.5.</source>
        <translation>此处应为正数，如 1500 或 2.5。</translation>
    </message>
    <message>
        <source>Keep passwords in the system keychain</source>
        <translation>将密码保存在系统密钥环中</translation>
    </message>
    <message>
        <source>There is no keychain here, so JoinWatch asks for passwords again each time it starts.</source>
        <translation>本机没有密钥环，JoinWatch 每次启动都会询问密码。</translation>
    </message>
    <message>
        <source>This must be a number from 1 to 65535.</source>
        <translation>此处应为 1 到 65535 之间的数。</translation>
    </message>
    <message>
        <source>Host</source>
        <translation>主机</translation>
    </message>
    <message>
        <source>As in ~/.my.cnf, or else localhost</source>
        <translation>取自 ~/.my.cnf，否则为 localhost</translation>
    </message>
    <message>
        <source>Port</source>
        <translation>端口</translation>
    </message>
    <message>
        <source>MySQL or MariaDB server</source>
        <translation>MySQL 或 MariaDB 服务器</translation>
    </message>
    <message>
        <source>User</source>
        <translation>用户名</translation>
    </message>
    <message>
        <source>Password</source>
        <translation>密码</translation>
    </message>
    <message>
        <source>Never written to the pipeline</source>
        <translation>不会写入链路文件</translation>
    </message>
    <message>
        <source>JoinWatch only reads. The account needs SELECT on the watched tables, REPLICATION SLAVE and REPLICATION CLIENT. The last step checks them, and shows the GRANT for any that is missing.</source>
        <translation>JoinWatch 只读不写。账号需要监控表的 SELECT 权限，以及 REPLICATION SLAVE 和 REPLICATION CLIENT。最后一步会检查权限，并为缺少的给出 GRANT 语句。</translation>
    </message>
    <message>
        <source>Only if you need them</source>
        <translation>按需填写</translation>
    </message>
    <message>
        <source>Option file</source>
        <translation>选项文件</translation>
    </message>
    <message>
        <source>Socket</source>
        <translation>套接字</translation>
    </message>
    <message>
        <source>In place of host and port</source>
        <translation>代替主机和端口</translation>
    </message>
    <message>
        <source>Password variable</source>
        <translation>密码变量</translation>
    </message>
    <message>
        <source>Its name in the environment</source>
        <translation>环境变量名</translation>
    </message>
    <message>
        <source>Verify, unless the server is local</source>
        <translation>验证（本机服务器除外）</translation>
    </message>
    <message>
        <source>Verify</source>
        <translation>验证</translation>
    </message>
    <message>
        <source>Pinned certificate</source>
        <translation>固定证书</translation>
    </message>
    <message>
        <source>Off</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>CA certificate</source>
        <translation>CA 证书</translation>
    </message>
    <message>
        <source>The system&apos;s</source>
        <translation>默认用系统证书</translation>
    </message>
    <message>
        <source>Pinned fingerprint</source>
        <translation>固定指纹</translation>
    </message>
    <message>
        <source>SHA-1 or SHA-256</source>
        <translation>SHA-1 或 SHA-256</translation>
    </message>
    <message>
        <source>Client certificate</source>
        <translation>客户端证书</translation>
    </message>
    <message>
        <source>Client key</source>
        <translation>客户端私钥</translation>
    </message>
    <message>
        <source>Sync limits</source>
        <translation>同步上限</translation>
    </message>
    <message>
        <source>Combined changes, TPS</source>
        <translation>合计变更（TPS）</translation>
    </message>
    <message>
        <source>Triggered writes, TPS</source>
        <translation>触发更新（TPS）</translation>
    </message>
    <message>
        <source>Source volume, MB/s</source>
        <translation>源库增量（MB/s）</translation>
    </message>
    <message>
        <source>Engine writes, MB/s</source>
        <translation>引擎写入量（MB/s）</translation>
    </message>
    <message>
        <source>Writer&apos;s capacity, TPS</source>
        <translation>写入能力（TPS）</translation>
    </message>
    <message>
        <source>Unknown: a range is assumed</source>
        <translation>未知：按假设的范围计算</translation>
    </message>
    <message>
        <source>The sync really throttles at these limits</source>
        <translation>同步任务确实按这些上限限流</translation>
    </message>
    <message>
        <source>Counting</source>
        <translation>统计</translation>
    </message>
    <message>
        <source>Binlog, or else counters</source>
        <translation>优先 binlog，否则用计数器</translation>
    </message>
    <message>
        <source>Binlog only: exact</source>
        <translation>仅 binlog：精确</translation>
    </message>
    <message>
        <source>Counters only: estimated</source>
        <translation>仅计数器：估算</translation>
    </message>
    <message>
        <source>Method</source>
        <translation>方式</translation>
    </message>
    <message>
        <source>Take a census of the fan-out of all keys</source>
        <translation>普查所有键的扇出</translation>
    </message>
    <message>
        <source>The census is a paced walk along each join&apos;s index, which yields when the server is busy. The fan-out histogram needs it; the rates do not.</source>
        <translation>普查会限速遍历每个关联的索引，服务器繁忙时自动让步。扇出直方图需要它，速率不需要。</translation>
    </message>
    <message>
        <source>&amp;Theme</source>
        <translation>主题(&amp;T)</translation>
    </message>
    <message>
        <source>As the &amp;system</source>
        <translation>跟随系统(&amp;S)</translation>
    </message>
    <message>
        <source>&amp;Light</source>
        <translation>浅色(&amp;L)</translation>
    </message>
    <message>
        <source>&amp;Dark</source>
        <translation>深色(&amp;D)</translation>
    </message>
    <message>
        <source>&amp;Help</source>
        <translation>帮助(&amp;H)</translation>
    </message>
    <message>
        <source>&amp;Reading the charts</source>
        <translation>图表说明(&amp;R)</translation>
    </message>
    <message>
        <source>Reading the charts</source>
        <translation>图表说明</translation>
    </message>
    <message>
        <source>Drag to select a range: the tiles, tables, ticket and exports follow it. Turn the wheel to zoom, and drag with Shift to pan.

Each point is the busiest second that it covers. An arrow marks a burst that runs off the top. Hatching means no data, and a dotted underline means that the counts are not exact.

Rest the pointer on any figure for its definition.</source>
        <translation>拖动可选择时间范围，指标卡、表格、工单和导出都随之变化。滚轮缩放，按住 Shift 拖动可平移。

每个点取其覆盖时段内最繁忙的一秒。箭头表示超出图表顶部的突发。斜线区域表示没有数据，点状下划线表示计数不精确。

将指针停在任一数值上可查看其定义。</translation>
    </message>
    <message>
        <source>&amp;About JoinWatch</source>
        <translation>关于 JoinWatch(&amp;A)</translation>
    </message>
    <message>
        <source>About JoinWatch</source>
        <translation>关于 JoinWatch</translation>
    </message>
    <message>
        <source>JoinWatch %1 shows update rates and join fan-out between MySQL and OpenSearch.

It is free software under the GNU General Public License, version 3.</source>
        <translation>JoinWatch %1 显示 MySQL 与 OpenSearch 之间的更新速率和关联扇出。

本程序是自由软件，采用 GNU 通用公共许可证第 3 版。</translation>
    </message>
    <message>
        <source>&amp;File</source>
        <translation>文件(&amp;F)</translation>
    </message>
    <message>
        <source>&amp;New pipeline…</source>
        <translation>新建链路(&amp;N)…</translation>
    </message>
    <message>
        <source>&amp;Open a pipeline or recording…</source>
        <translation>打开链路或录制文件(&amp;O)…</translation>
    </message>
    <message>
        <source>Open &amp;binlog files…</source>
        <translation>打开 binlog 文件(&amp;B)…</translation>
    </message>
    <message>
        <source>&amp;Edit the pipeline and limits…</source>
        <translation>编辑链路和上限(&amp;E)…</translation>
    </message>
    <message>
        <source>Check the &amp;set-up…</source>
        <translation>检查配置(&amp;S)…</translation>
    </message>
    <message>
        <source>&amp;Close</source>
        <translation>关闭(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;Quit</source>
        <translation>退出(&amp;Q)</translation>
    </message>
    <message>
        <source>&amp;Time</source>
        <translation>时间(&amp;T)</translation>
    </message>
    <message>
        <source>5 minutes</source>
        <translation>5 分钟</translation>
    </message>
    <message>
        <source>5m</source>
        <translation>5分钟</translation>
    </message>
    <message>
        <source>15 minutes</source>
        <translation>15 分钟</translation>
    </message>
    <message>
        <source>15m</source>
        <translation>15分钟</translation>
    </message>
    <message>
        <source>1 hour</source>
        <translation>1 小时</translation>
    </message>
    <message>
        <source>1h</source>
        <translation>1小时</translation>
    </message>
    <message>
        <source>6 hours</source>
        <translation>6 小时</translation>
    </message>
    <message>
        <source>6h</source>
        <translation>6小时</translation>
    </message>
    <message>
        <source>24 hours</source>
        <translation>24 小时</translation>
    </message>
    <message>
        <source>24h</source>
        <translation>24小时</translation>
    </message>
    <message>
        <source>Everything</source>
        <translation>全部</translation>
    </message>
    <message>
        <source>All</source>
        <translation>全部</translation>
    </message>
    <message>
        <source>&amp;Pause</source>
        <translation>暂停(&amp;P)</translation>
    </message>
    <message>
        <source>Go to the la&amp;test</source>
        <translation>转到最新(&amp;T)</translation>
    </message>
    <message>
        <source>Zoom &amp;in</source>
        <translation>放大(&amp;I)</translation>
    </message>
    <message>
        <source>Zoom &amp;out</source>
        <translation>缩小(&amp;O)</translation>
    </message>
    <message>
        <source>&amp;Earlier</source>
        <translation>前移(&amp;E)</translation>
    </message>
    <message>
        <source>&amp;Later</source>
        <translation>后移(&amp;L)</translation>
    </message>
    <message>
        <source>Read further &amp;back</source>
        <translation>继续回溯(&amp;B)</translation>
    </message>
    <message>
        <source>&amp;View</source>
        <translation>视图(&amp;V)</translation>
    </message>
    <message>
        <source>Times in &amp;UTC</source>
        <translation>使用 UTC 时间(&amp;U)</translation>
    </message>
    <message>
        <source>&amp;Export</source>
        <translation>导出(&amp;E)</translation>
    </message>
    <message>
        <source>Draft &amp;ticket</source>
        <translation>起草工单(&amp;T)</translation>
    </message>
    <message>
        <source>&amp;Copy a picture</source>
        <translation>复制图片(&amp;C)</translation>
    </message>
    <message>
        <source>Save a &amp;picture…</source>
        <translation>保存图片(&amp;P)…</translation>
    </message>
    <message>
        <source>Save the &amp;series as CSV…</source>
        <translation>将时序数据保存为 CSV(&amp;S)…</translation>
    </message>
    <message>
        <source>Save ticket, picture &amp;and CSV…</source>
        <translation>保存工单、图片和 CSV(&amp;A)…</translation>
    </message>
    <message>
        <source>Save &amp;incident…</source>
        <translation>保存故障现场(&amp;I)…</translation>
    </message>
    <message>
        <source>%1: This is not a pipeline: it is larger than %2 MB.</source>
        <translation>%1：这不是链路文件，它大于 %2 MB。</translation>
    </message>
    <message>
        <source>A line can hold at most %1 dots.</source>
        <translation>一行最多有 %1 个点号。</translation>
    </message>
    <message>
        <source>%1.%2 is system-versioned. The binlog mixes its history rows with real changes, so it cannot be counted.</source>
        <translation>%1.%2 是系统版本表。binlog 把它的历史行与实际变更混在一起，因此无法统计。</translation>
    </message>
    <message>
        <source>The column %1 differs in type between the shards %2 and %3.</source>
        <translation>列 %1 在分表 %2 和 %3 中类型不同。</translation>
    </message>
    <message>
        <source>A filtered table was altered later, so the filter may have read another column.</source>
        <translation>带过滤条件的表后来改过结构，过滤条件读到的可能是另一列。</translation>
    </message>
    <message>
        <source>%1 was written to without a trace in the binlog: with sql_log_bin = 0, or by a statement that was undone.</source>
        <translation>%1 有写入未记入 binlog：使用了 sql_log_bin = 0，或语句已被回滚。</translation>
    </message>
    <message>
        <source>Neither option helps: of a capacity of %1 documents a second, primary changes take %2, which leaves too little for another limit to help.</source>
        <translation>两种方案都无效：每秒 %1 条文档的写入能力中，主表变更占用 %2 条，剩余部分不足以让调整上限见效。</translation>
    </message>
    <message>
        <source>%1 now, %2 over the range</source>
        <translation>当前为%1，整个范围为%2</translation>
    </message>
    <message>
        <source>Delivered: %1 documents and %2 no-ops in the %3 that search was watched (measured).</source>
        <translation>已写入：监控搜索端的 %3内共 %1 条文档，另有 %2 次空更新（实测）。</translation>
    </message>
    <message>
        <source>estimated peak %1</source>
        <translation>估算峰值 %1</translation>
    </message>
    <message>
        <source>Stopped without waiting for the servers, so the last seconds may be missing.</source>
        <translation>未等待服务器应答即已停止，最后几秒的数据可能缺失。</translation>
    </message>
    <message>
        <source>This is optional. For Alibaba Cloud, see joinwatch import --help. For OpenSearch, add to the pipeline a section such as:</source>
        <translation>此项可选。阿里云请参见 joinwatch import --help。OpenSearch 请在链路中添加如下一节：</translation>
    </message>
    <message>
        <source>Under [search], name an account and the variable that holds its password, such as:</source>
        <translation>在 [search] 下指定账号及保存其密码的环境变量，例如：</translation>
    </message>
    <message>
        <source>Put the right password in a variable, and name it under [search]:</source>
        <translation>把正确的密码放入环境变量，并在 [search] 下指定该变量：</translation>
    </message>
    <message>
        <source>Check the user. Then run this in your shell, and type the password:</source>
        <translation>请检查用户名，然后在 shell 中执行以下命令并输入密码：</translation>
    </message>
    <message>
        <source>As an administrator, send these to OpenSearch:</source>
        <translation>请以管理员身份向 OpenSearch 发送以下请求：</translation>
    </message>
    <message>
        <source>Under [search], set index to one of the names that this lists:</source>
        <translation>在 [search] 下，将 index 设为以下命令列出的名称之一：</translation>
    </message>
    <message>
        <source>As an administrator, send this to OpenSearch:</source>
        <translation>请以管理员身份向 OpenSearch 发送此请求：</translation>
    </message>
    <message>
        <source>Check url under [search], that OpenSearch runs, and that its firewall admits this machine. This must print statistics:</source>
        <translation>请检查 [search] 下的 url、OpenSearch 是否在运行，以及其防火墙是否放行本机。以下命令应输出统计信息：</translation>
    </message>
    <message>
        <source>Run this in your shell, and type a valid AccessKey&apos;s id and then its secret:</source>
        <translation>在 shell 中执行以下命令，依次输入有效的 AccessKey ID 和 Secret：</translation>
    </message>
    <message>
        <source>Give the profile a valid AccessKey:</source>
        <translation>为该 profile 配置有效的 AccessKey：</translation>
    </message>
    <message>
        <source>As an administrator, run this with the name of the AccessKey&apos;s RAM user:</source>
        <translation>请以管理员身份执行以下命令，并填入该 AccessKey 所属的 RAM 用户名：</translation>
    </message>
    <message>
        <source>On this machine, run:</source>
        <translation>在本机执行：</translation>
    </message>
    <message>
        <source>Check region and app under [search]. This lists the region&apos;s applications:</source>
        <translation>请检查 [search] 下的 region 和 app。以下命令列出该地域的应用：</translation>
    </message>
    <message>
        <source>On the server, `openssl x509 -noout -fingerprint -sha256 -in CERTIFICATE` shows its fingerprint. If that is the same, set under [search]:</source>
        <translation>在服务器上执行 `openssl x509 -noout -fingerprint -sha256 -in CERTIFICATE` 可查看其指纹。若一致，请在 [search] 下设置：</translation>
    </message>
    <message>
        <source>Under [primary], name the column that is the document id, such as:</source>
        <translation>在 [primary] 下指定用作文档 ID 的列，例如：</translation>
    </message>
    <message>
        <source>The server&apos;s clock was set back. Changes are not counted while it repeats a time that has been counted already.</source>
        <translation>服务器时钟被回拨。在它重复已统计过的时间期间，变更不予统计。</translation>
    </message>
    <message>
        <source>AccessKey for %1, as its id, a colon and its secret: </source>
        <translation>%1 的 AccessKey（ID、冒号、Secret）：</translation>
    </message>
    <message>
        <source>This server is a replica whose replication has stopped.</source>
        <translation>此服务器是从库，复制已停止。</translation>
    </message>
    <message>
        <source>This server is a replica that is more than %1 s behind.</source>
        <translation>此服务器是从库，复制延迟超过 %1 秒。</translation>
    </message>
    <message>
        <source>Watch its source. In the pipeline, under [mysql]:</source>
        <translation>请监控其主库。在链路文件的 [mysql] 下：</translation>
    </message>
    <message>
        <source>Watch its source or, as an administrator, run:</source>
        <translation>请监控其主库，或以管理员身份执行：</translation>
    </message>
    <message>
        <source>This server is a replica that does not log what it applies.</source>
        <translation>此服务器是从库，且不记录复制来的变更。</translation>
    </message>
    <message>
        <source>Watch its source, or restart it in a quiet hour with this under [mysqld]:</source>
        <translation>请监控其主库，或在 [mysqld] 下加入以下设置，并在低峰期重启：</translation>
    </message>
    <message>
        <source>A filter on the server keeps the database %1 out of the binlog.</source>
        <translation>服务器上的过滤规则使数据库 %1 不写入 binlog。</translation>
    </message>
    <message>
        <source>In a quiet hour, restart it with its line under [mysqld] commented out:</source>
        <translation>注释掉 [mysqld] 下的这一行，并在低峰期重启：</translation>
    </message>
    <message>
        <source>In a quiet hour, restart it with this added under [mysqld]:</source>
        <translation>在 [mysqld] 下加入以下设置，并在低峰期重启：</translation>
    </message>
    <message>
        <source>The AccessKey from %1 lacks a permission (%2). Attach the policy %3 to its user.</source>
        <translation>AccessKey 缺少权限（%2）。来源：%1。请为其用户授予 %3 策略。</translation>
    </message>
    <message>
        <source>The profile “%1” in %2 has the mode &quot;%3&quot;. JoinWatch reads only AK and StsToken profiles: name another, or put temporary keys in the ALIBABA_CLOUD_* variables.</source>
        <translation>%2 中 profile “%1” 的模式为“%3”。JoinWatch 只读取 AK 和 StsToken 模式：请另选一个，或把临时密钥放入 ALIBABA_CLOUD_* 环境变量。</translation>
    </message>
    <message>
        <source>the profile “%1”</source>
        <translation>profile “%1”</translation>
    </message>
    <message>
        <source>The profile “%1” in %2 lacks its key id, its secret or its token.</source>
        <translation>%2 中的 profile “%1” 缺少 AccessKey ID、Secret 或令牌。</translation>
    </message>
    <message>
        <source>%1 has no profile named “%2”.</source>
        <translation>%1 中没有名为“%2”的 profile。</translation>
    </message>
    <message>
        <source>The steady load is %1 primary changes and %2 triggered writes a second.</source>
        <translation>稳定负载为每秒 %1 次主表变更、%2 次触发更新。</translation>
    </message>
    <message>
        <source>Reading the history: whether writes are queued is not known yet.</source>
        <translation>正在读取历史：尚不清楚是否有写入在排队。</translation>
    </message>
    <message>
        <source>Another [[earlier_limits]] ends at the same time.</source>
        <translation>另一个 [[earlier_limits]] 的结束时间与此相同。</translation>
    </message>
    <message>
        <source>This must be a date and time with its zone and without quotes, such as 2027-01-02T10:15:00+08:00.</source>
        <translation>这里必须是带时区、不加引号的日期和时间，例如 2027-01-02T10:15:00+08:00。</translation>
    </message>
    <message>
        <source>A change to these two holds from now, not for the past</source>
        <translation>以上两项的修改自现在起生效，不追溯历史</translation>
    </message>
    <message>
        <source>Draft ticket</source>
        <translation>起草工单</translation>
    </message>
    <message>
        <source>A statement names a table in another character set than UTF-8. If that is a watched table, what it did there is not counted.</source>
        <translation>有一条语句用非 UTF-8 的字符集写出表名。如果那是监控表，该语句对它的改动未被计入。</translation>
    </message>
    <message>
        <source>--tps %1 does not fit: a raise must be above the limit in force, %2, and a cap below it.</source>
        <translation>--tps %1 不合适：提高时须高于现行上限 %2，压低时须低于它。</translation>
    </message>
    <message>
        <source>Sync was stopped from %1 to %2, and has not caught up yet.</source>
        <translation>同步在 %1 至 %2 期间停止，目前尚未追上。</translation>
    </message>
    <message>
        <source>The connection was closed when the binlog was asked for. Many proxies do that: use the server&apos;s primary endpoint. %1</source>
        <translation>请求 binlog 时连接被关闭。许多代理都会这样：请使用服务器的主地址。%1</translation>
    </message>
    <message>
        <source>Use Alibaba Cloud&apos;s private hosts.</source>
        <translation>使用阿里云的内网地址。</translation>
    </message>
    <message>
        <source>History to show: 90s, 15m or 1h30m. The status
rests on at least an hour; only 0s reads none.
Default: 1h; all of a recording or file.</source>
        <translation>要显示的历史：90s、15m 或 1h30m。状态至少
依据一小时的历史；只有 0s 完全不读取。
默认：1h；录制或文件则为全部。</translation>
    </message>
    <message>
        <source>The most binlog that a look-back reads from the
server. Default: 8GB.</source>
        <translation>一次回溯最多从服务器读取的 binlog 量。
默认：8GB。</translation>
    </message>
    <message>
        <source>Every changed row then crosses the network in plain text. To agree, set under [mysql]:</source>
        <translation>这样每个变更的行都会以明文经过网络。如同意，请在 [mysql] 下设置：</translation>
    </message>
    <message>
        <source>Save the authority&apos;s certificate as ca.pem beside the pipeline. A cloud console offers it for download. Then set under [mysql]:</source>
        <translation>把颁发机构的证书保存为链路文件旁的 ca.pem，云控制台可以下载。然后在 [mysql] 下设置：</translation>
    </message>
    <message>
        <source>The server offers no TLS, and turning it on restarts a cloud instance. Outside a network that you trust, use an SSH tunnel.</source>
        <translation>服务器不提供 TLS，而开启它会重启云实例。在可信网络之外，请使用 SSH 隧道。</translation>
    </message>
    <message>
        <source>Use the binlog instead. Turning counters on takes a restart, with this under [mysqld] or among a cloud&apos;s parameters:</source>
        <translation>请改用 binlog。开启计数器需要重启，并在 [mysqld] 下或云参数中设置：</translation>
    </message>
    <message>
        <source>In the instance&apos;s parameter group, set:</source>
        <translation>在实例的参数组中设置：</translation>
    </message>
    <message>
        <source>In the cluster&apos;s parameter group, set:</source>
        <translation>在集群的参数组中设置：</translation>
    </message>
    <message>
        <source>In the console, under Parameters, set:</source>
        <translation>在控制台的参数设置中设置：</translation>
    </message>
    <message>
        <source>Amazon RDS logs changes only while automated backups are on. Set the backup retention period to a day or more. That restarts it, so not during an incident.</source>
        <translation>Amazon RDS 只在开启自动备份时才记录变更。请把备份保留期设为一天或更长。这会重启实例，不要在故障期间操作。</translation>
    </message>
    <message>
        <source>It takes a restart, so not during an incident. In the cluster&apos;s parameter group:</source>
        <translation>这需要重启，不要在故障期间操作。在集群的参数组中：</translation>
    </message>
    <message>
        <source>It takes a restart, so not during an incident. In the console, under Parameters:</source>
        <translation>这需要重启，不要在故障期间操作。在控制台的参数设置中：</translation>
    </message>
    <message>
        <source>Watch the primary instance, by its own endpoint.</source>
        <translation>请通过主实例自己的地址监控主实例。</translation>
    </message>
    <message>
        <source>Amazon RDS removes binlogs as soon as it can, unless the master user has run:</source>
        <translation>Amazon RDS 会尽快删除 binlog，除非主用户执行过：</translation>
    </message>
    <message>
        <source>In the console&apos;s backup policy, have the instance keep its local logs for 24 hours, and allow them the space and the number of files for that.</source>
        <translation>在控制台的备份策略中，让实例把本地日志保留 24 小时，并为此留出足够的空间和文件个数。</translation>
    </message>
    <message>
        <source>In the console, have the cluster keep its binlogs for 24 hours or more.</source>
        <translation>在控制台中，让集群把 binlog 保留 24 小时或更久。</translation>
    </message>
    <message>
        <source>Unless they were purged just this once, have the backup job, the size limit or the cloud&apos;s policy that removes them keep a day&apos;s worth.</source>
        <translation>除非只是这一次被清理，否则请让删除它们的备份任务、大小上限或云策略保留一天的量。</translation>
    </message>
    <message>
        <source>It takes no more documents. Raise its storage quota in the OpenSearch console.</source>
        <translation>它不再接收文档。请在 OpenSearch 控制台提高其存储配额。</translation>
    </message>
    <message>
        <source>It takes no writes. See in the OpenSearch console whether it has expired or has an overdue payment.</source>
        <translation>它不接受写入。请在 OpenSearch 控制台查看是否已过期或欠费。</translation>
    </message>
    <message>
        <source>Metric</source>
        <translation>指标</translation>
    </message>
    <message>
        <source>Alibaba Cloud&apos;s own figure for the delay is therefore unknown. To measure it by searching, set under [search]:</source>
        <translation>因此无法得知阿里云自己的延迟数据。如要通过搜索来实测，请在 [search] 下设置：</translation>
    </message>
    <message>
        <source>%1 has no datapoint in the last hour.</source>
        <translation>%1 在最近一小时内没有数据点。</translation>
    </message>
    <message>
        <source>%1 was %2 %3, %4 ago.</source>
        <translation>%1 在 %4前为 %2 %3。</translation>
    </message>
    <message>
        <source>As the domain&apos;s master user, send these with the ARN of the key&apos;s IAM role:</source>
        <translation>以域的主用户身份，带上该密钥的 IAM 角色 ARN 发送：</translation>
    </message>
    <message>
        <source>As an administrator, send this to Elasticsearch, and add the role to the user %1:</source>
        <translation>以管理员身份向 Elasticsearch 发送以下请求，并把该角色授予用户 %1：</translation>
    </message>
    <message>
        <source>As an administrator, send this to Elasticsearch, and put the reply&apos;s `encoded` in %1:</source>
        <translation>以管理员身份向 Elasticsearch 发送以下请求，并把应答中的 `encoded` 放入 %1：</translation>
    </message>
    <message>
        <source>If the domain takes IAM logins, name its region under [search] in place of user, such as:</source>
        <translation>如果该域使用 IAM 登录，请在 [search] 下用其地域代替 user，例如：</translation>
    </message>
    <message>
        <source>Allow the key&apos;s IAM role these actions on the domain. A serverless collection needs aoss:APIAccessAll, and aoss:DescribeIndex and aoss:ReadDocument in its data access policy.</source>
        <translation>请允许该密钥的 IAM 角色对该域执行这些操作。无服务器集合需要 aoss:APIAccessAll，其数据访问策略中还需要 aoss:DescribeIndex 和 aoss:ReadDocument。</translation>
    </message>
    <message>
        <source>Check aws_region under [search]. Then run this in your shell:</source>
        <translation>请检查 [search] 下的 aws_region，然后在 shell 中执行：</translation>
    </message>
    <message>
        <source>Run this in your shell, and paste the API key in its encoded form:</source>
        <translation>在 shell 中执行以下命令，并粘贴编码形式的 API 密钥：</translation>
    </message>
    <message>
        <source>If the server has no HTTPS and you trust the network, set allow_plain_http = true under [search]. Otherwise set:</source>
        <translation>如果服务器没有 HTTPS 且网络可信，请在 [search] 下设置 allow_plain_http = true。否则请设置：</translation>
    </message>
    <message>
        <source>Changes to %1 are not measured.</source>
        <translation>未测量 %1 的变更。</translation>
    </message>
    <message>
        <source>In the pipeline, set `key` to indexed columns that identify a row, or index them.</source>
        <translation>请在链路中把 `key` 设为能唯一标识一行且有索引的列，或为这些列建立索引。</translation>
    </message>
    <message>
        <source>Check that the index is this pipeline&apos;s, and that `key` names the columns that identify one row, as the documents&apos; ids do.</source>
        <translation>请检查该索引是否属于此链路，以及 `key` 是否像文档 ID 一样，指明了唯一标识一行的列。</translation>
    </message>
    <message>
        <source>Have the sync copy one of its columns unchanged. If it does, and the documents are all out of date, name the field under this table, such as:</source>
        <translation>请让同步任务原样复制该表的某一列。如果已经如此，而文档全部过时，请在该表下指明字段，例如：</translation>
    </message>
    <message>
        <source>Inserts and deletes of %1 are looked for by key.</source>
        <translation>%1 的插入和删除按键查找。</translation>
    </message>
    <message>
        <source>%1 is compared by %2.</source>
        <translation>%1 按 %2 比对。</translation>
    </message>
    <message>
        <source>Not compared: %1.</source>
        <translation>未比对：%1。</translation>
    </message>
    <message>
        <source>%1 of %2 rows chosen at random have no document.</source>
        <translation>随机选取的 %2 行中有 %1 行没有文档。</translation>
    </message>
    <message>
        <source>If the sync leaves such rows out, say which it takes in `filter` under [primary]. Otherwise search is behind, or has lost them.</source>
        <translation>如果同步任务有意略去这些行，请在 [primary] 下的 `filter` 中写明它同步哪些行。否则就是搜索端落后或丢失了它们。</translation>
    </message>
    <message>
        <source>The field %1 differs from %2 in %3 of %4 documents.</source>
        <translation>在 %4 条文档中有 %3 个的字段 %1 与 %2 不一致。</translation>
    </message>
    <message>
        <source>They are out of date.</source>
        <translation>它们已过时。</translation>
    </message>
    <message>
        <source>They are out of date, or the sync computes the field for some rows. It raises an alarm only where the binlog shows a value to be old.</source>
        <translation>它们已过时，或者同步任务对部分行另行计算该字段。只有 binlog 表明某个值是旧值时才会告警。</translation>
    </message>
    <message>
        <source>Unless a bulk load is under way, send this as an administrator:</source>
        <translation>除非正在批量导入，否则请以管理员身份发送：</translation>
    </message>
    <message>
        <source>Connections</source>
        <translation>连接数</translation>
    </message>
    <message>
        <source>Stream</source>
        <translation>日志流</translation>
    </message>
    <message>
        <source>The server answers queries, but did not send its binlog. %1</source>
        <translation>服务器能应答查询，但没有发送 binlog。%1</translation>
    </message>
    <message>
        <source>Close connections that are not needed, or raise the limit that was reached.</source>
        <translation>请关闭不需要的连接，或提高已达到的上限。</translation>
    </message>
    <message>
        <source>A proxy, or a cloud&apos;s cluster endpoint, may not pass the binlog on. Connect to the primary server&apos;s own address.</source>
        <translation>代理或云上的集群地址可能不转发 binlog。请连接主服务器自己的地址。</translation>
    </message>
    <message>
        <source>The oldest binlog was begun %1 ago.</source>
        <translation>最早的 binlog 始于 %1前。</translation>
    </message>
    <message>
        <source>Earlier ones have been purged, so a look-back reaches no further.</source>
        <translation>更早的已被清理，回溯无法再往前。</translation>
    </message>
    <message>
        <source>This account&apos;s connections are limited to %1, and watching takes %2.</source>
        <translation>此账号的连接数上限为 %1，而监控需要 %2 个。</translation>
    </message>
    <message>
        <source>The server lists no binlog file.</source>
        <translation>服务器没有列出任何 binlog 文件。</translation>
    </message>
    <message>
        <source>The server sends its binlog.</source>
        <translation>服务器会发送 binlog。</translation>
    </message>
    <message>
        <source>The filter compares the column %1 with &quot;%2&quot;, which is not among its labels as the server lists them: %3.</source>
        <translation>过滤条件把列 %1 与“%2”比较，但它不在服务器列出的取值中：%3。</translation>
    </message>
    <message>
        <source>The column %1 cannot be a join key, because the server lists one of its labels with a &quot;?&quot;, which can stand for any character.</source>
        <translation>列 %1 不能用作关联键，因为服务器列出的某个取值含有“?”，它可能代表任何字符。</translation>
    </message>
    <message>
        <source>MySQL at %1: the login was refused. Either there is no user “%2”, or its authentication plugin is turned off (%3).</source>
        <translation>位于 %1 的 MySQL 拒绝了登录。可能没有用户“%2”，也可能其认证插件已关闭（%3）。</translation>
    </message>
    <message>
        <source>MySQL at %1 answers from more than one server (ids %2 and %3), as a proxy that splits reads does. Counts could be out of date, so use the primary endpoint.</source>
        <translation>位于 %1 的 MySQL 由多台服务器应答（ID 为 %2 和 %3），读写分离代理就是如此。统计结果可能过时，请使用主地址。</translation>
    </message>
    <message>
        <source>MySQL at %1 gave no answer to a query that always has one.</source>
        <translation>位于 %1 的 MySQL 对一个必有结果的查询没有给出结果。</translation>
    </message>
    <message>
        <source>MariaDB makes this certificate anew at each restart, so give it one of its own (ssl_cert).</source>
        <translation>MariaDB 每次重启都会重新生成此证书，请为它配置自己的证书（ssl_cert）。</translation>
    </message>
    <message>
        <source>MySQL at %1 offers no TLS, although its certificate was expected, so no login was sent. Check that this is the right server, and that TLS is still on there.</source>
        <translation>位于 %1 的 MySQL 不提供 TLS，而预期它应出示证书，因此没有发送登录信息。请确认服务器正确，且其 TLS 仍然开启。</translation>
    </message>
    <message>
        <source>MySQL at %1 offers no TLS, so no login was sent. On a network that you trust, such as a VPC or VPN, set tls = &quot;off&quot;. Otherwise use an SSH tunnel: turning TLS on restarts a cloud instance.</source>
        <translation>位于 %1 的 MySQL 不提供 TLS，因此没有发送登录信息。在 VPC 或 VPN 等可信网络中，可设置 tls = &quot;off&quot;。否则请使用 SSH 隧道：开启 TLS 会重启云实例。</translation>
    </message>
    <message>
        <source>The certificate of MySQL at %1 cannot be verified: it is for another name (%2). No login was sent. If this is the server&apos;s fingerprint, set tls = &quot;pinned&quot; and tls_fingerprint = &quot;%3&quot;.</source>
        <translation>无法验证位于 %1 的 MySQL 的证书：它签发给了另一个名称（%2）。没有发送登录信息。如果这确是该服务器的指纹，请设置 tls = &quot;pinned&quot; 和 tls_fingerprint = &quot;%3&quot;。</translation>
    </message>
    <message>
        <source>The certificate of MySQL at %1 cannot be verified (%2), so no login was sent. Set tls_ca to its authority&apos;s file, which a cloud console offers for download. Its fingerprint is %3, but a pin lasts only until it is renewed.</source>
        <translation>无法验证位于 %1 的 MySQL 的证书（%2），因此没有发送登录信息。请把 tls_ca 设为其颁发机构的文件，云控制台可以下载。其指纹为 %3，但固定指纹只在证书续期前有效。</translation>
    </message>
    <message>
        <source>Searches do not return the field %1. Make it a default display field.</source>
        <translation>搜索结果不返回字段 %1。请把它设为默认展示字段。</translation>
    </message>
    <message>
        <source>aws_region is set, but AWS_ACCESS_KEY_ID or AWS_SECRET_ACCESS_KEY is not.</source>
        <translation>已设置 aws_region，但未设置 AWS_ACCESS_KEY_ID 或 AWS_SECRET_ACCESS_KEY。</translation>
    </message>
    <message>
        <source>A password or key is not sent to %1 over plain HTTP. Use https://, or an SSH tunnel to 127.0.0.1.</source>
        <translation>不会通过明文 HTTP 向 %1 发送密码或密钥。请使用 https://，或通往 127.0.0.1 的 SSH 隧道。</translation>
    </message>
    <message>
        <source>The index holds many documents for one row, so they cannot be compared.</source>
        <translation>索引中一行对应多个文档，因此无法比对。</translation>
    </message>
    <message>
        <source>%1 was left as it is. Add tls = &quot;off&quot; to its mysql settings yourself.</source>
        <translation>%1 未作改动。请自行在其 mysql 设置中加入 tls = &quot;off&quot;。</translation>
    </message>
    <message>
        <source>JoinWatch failed unexpectedly: %1</source>
        <translation>JoinWatch 意外出错：%1</translation>
    </message>
    <message>
        <source>Neither option helps: changes are being lost, not delayed.</source>
        <translation>两种方案都无济于事：变更是丢失了，而不是延迟。</translation>
    </message>
    <message>
        <source>No ticket is needed: such a backlog clears before support could act, and its cause does not recur.</source>
        <translation>无需提交工单：这样的积压在技术支持处理之前就会消化完，且其原因不会再次出现。</translation>
    </message>
    <message>
        <source>Stop updating that one row of %1 so often: each update rewrites %2 documents.</source>
        <translation>请不要如此频繁地更新 %1 的那一行：每次更新会重写 %2 条文档。</translation>
    </message>
    <message>
        <source>Find what slows the sync, and give it room for %1 documents a second.</source>
        <translation>请排查同步变慢的原因，并使其每秒可处理 %1 条文档。</translation>
    </message>
    <message>
        <source>Stop or pace batch jobs on %1, so that all its changes stay within %2 rows a second.</source>
        <translation>请停止或放慢 %1 上的批量任务，使该表的全部变更不超过每秒 %2 行。</translation>
    </message>
    <message>
        <source>Stop the updates to %1 that change no synced column, or keep those columns in another table: they cause %2 of its writes.</source>
        <translation>请停止对 %1 执行不涉及同步字段的更新，或把这些列放到另一张表：它们占该表写入量的 %2。</translation>
    </message>
    <message>
        <source>Check the sync task: its state and log, its password and grants, and whether its binlog was purged.</source>
        <translation>请检查同步任务：其状态和日志、密码和权限，以及它需要的 binlog 是否已被清理。</translation>
    </message>
    <message>
        <source>%1 of the last hour could not be read.</source>
        <translation>最近一小时中有 %1无法读取。</translation>
    </message>
    <message>
        <source>The changes of %1 of the last hour could not all be counted.</source>
        <translation>最近一小时中有 %1的变更未能全部统计。</translation>
    </message>
    <message>
        <source>Search has not been seen to catch up with a burst of %1 writes.</source>
        <translation>尚未观测到搜索端消化完一次 %1 条的突发写入。</translation>
    </message>
    <message>
        <source>Up to %1 documents could be queued.</source>
        <translation>积压最多可能达 %1 条文档。</translation>
    </message>
    <message>
        <source>The server&apos;s clock stepped over %1, first at %2.</source>
        <translation>服务器时钟跳过了 %1，最早在 %2。</translation>
    </message>
    <message>
        <source>The freshness of %1 cannot be measured. %2</source>
        <translation>无法测量 %1 的时效。%2</translation>
    </message>
    <message>
        <source>Sync was stopped for %1 from %2.</source>
        <translation>同步自 %2 起停止了 %1。</translation>
    </message>
    <message>
        <source>The backlog began before %1: read further back to find its cause.</source>
        <translation>积压始于 %1 之前：请继续回溯以查找原因。</translation>
    </message>
    <message>
        <source>Search is measured to be further along than the limits allow, so the backlog follows the measurement. The limits in force may be higher than the pipeline says.</source>
        <translation>实测显示搜索端的进度快于上限所允许的速度，因此积压以实测为准。实际生效的上限可能高于链路中的设置。</translation>
    </message>
    <message>
        <source>The index is empty, although %1 has rows.</source>
        <translation>索引为空，但 %1 中有数据。</translation>
    </message>
    <message>
        <source>Fan-out is holding up the sync.</source>
        <translation>扇出拖慢了同步。</translation>
    </message>
    <message>
        <source>The combined limit is holding up the sync.</source>
        <translation>合计变更上限拖慢了同步。</translation>
    </message>
    <message>
        <source>A byte limit is holding up the sync.</source>
        <translation>数据量上限拖慢了同步。</translation>
    </message>
    <message>
        <source>The sync is too slow.</source>
        <translation>同步太慢。</translation>
    </message>
    <message>
        <source>all tables</source>
        <translation>所有表</translation>
    </message>
    <message>
        <source>Changes to %1 will wait about %2.</source>
        <translation>%1 的变更将等待约 %2。</translation>
    </message>
    <message>
        <source>At least %1 documents are queued.</source>
        <translation>至少积压 %1 条文档。</translation>
    </message>
    <message>
        <source>%1 documents are queued.</source>
        <translation>积压 %1 条文档。</translation>
    </message>
    <message>
        <source>Most came from one key, %1.</source>
        <translation>其中大部分来自一个键 %1。</translation>
    </message>
    <message>
        <source>Since %1 one key of %2, %3, has caused %4 document writes, about %5 each time it changed.</source>
        <translation>自 %1 起，%2 的一个键 %3 产生了 %4 条文档写入，每次变更约 %5 条。</translation>
    </message>
    <message>
        <source>Since %1, %2 changed rows of %3 have caused %4 document writes.</source>
        <translation>自 %1 起，%3 的 %2 行变更产生了 %4 条文档写入。</translation>
    </message>
    <message>
        <source>The source database wrote up to %1 at %2, against a limit of %3.</source>
        <translation>源库在 %2 的写入量高达 %1，而上限为 %3。</translation>
    </message>
    <message>
        <source>The backlog began before %1, where the history starts.</source>
        <translation>积压始于历史起点 %1 之前。</translation>
    </message>
    <message>
        <source>It had begun by %1, with no burst of changes in MySQL.</source>
        <translation>积压最迟始于 %1，当时 MySQL 中没有突发变更。</translation>
    </message>
    <message>
        <source>The sync does %1 documents a second, and %2 are asked.</source>
        <translation>同步每秒处理 %1 条文档，而应写入 %2 条。</translation>
    </message>
    <message>
        <source>It will not catch up at this load.</source>
        <translation>按此负载无法追上。</translation>
    </message>
    <message>
        <source>It should catch up in about %1.</source>
        <translation>预计约 %1后追上。</translation>
    </message>
    <message>
        <source>Wait: nothing is queued.</source>
        <translation>请等待：目前没有积压。</translation>
    </message>
    <message>
        <source>Wait: it clears in about %1.</source>
        <translation>请等待：约 %1后消化完毕。</translation>
    </message>
    <message>
        <source>Send the ticket that raises the triggered limit.</source>
        <translation>请提交工单，提高触发更新的上限。</translation>
    </message>
    <message>
        <source>Hold back other batch jobs until it has cleared, and speed up the sync if you can.</source>
        <translation>在积压消化完之前暂缓其他批量任务，并尽可能加快同步。</translation>
    </message>
    <message>
        <source>Nothing is being synced.</source>
        <translation>没有任何数据在同步。</translation>
    </message>
    <message>
        <source>Put that right, then check that the sync task runs and has loaded every document.</source>
        <translation>请先解决此问题，再检查同步任务是否在运行并已导入全部文档。</translation>
    </message>
    <message>
        <source>Sync has stopped.</source>
        <translation>同步已停止。</translation>
    </message>
    <message>
        <source>Nothing has arrived in search since %1, although MySQL has changed.</source>
        <translation>自 %1 起没有任何变更到达搜索端，而 MySQL 已有变更。</translation>
    </message>
    <message>
        <source>Restart the sync task. A ticket about TPS limits will not help.</source>
        <translation>请重启同步任务。关于 TPS 上限的工单无济于事。</translation>
    </message>
    <message>
        <source>The sync writes in steps, about %1 apart.</source>
        <translation>同步是分批写入的，每批间隔约 %1。</translation>
    </message>
    <message>
        <source>If that is as intended, allow search to be that far behind in the pipeline&apos;s limits.</source>
        <translation>如果这符合预期，请在链路的上限设置中允许搜索端落后这么久。</translation>
    </message>
    <message>
        <source>Changes to %1 are not reaching search.</source>
        <translation>%1 的变更没有到达搜索端。</translation>
    </message>
    <message>
        <source>Some changes to %1 never reached search.</source>
        <translation>%1 的部分变更始终未到达搜索端。</translation>
    </message>
    <message>
        <source>A sampled change made at %1 is missing, while later ones have arrived.</source>
        <translation>一条发生在 %1 的抽样变更缺失，而更晚的变更已经到达。</translation>
    </message>
    <message>
        <source>%2 sampled changes are missing, the first made at %1, while later ones have arrived.</source>
        <translation>有 %2 条抽样变更缺失，最早的发生在 %1，而更晚的变更已经到达。</translation>
    </message>
    <message>
        <source>Documents differ from their rows in %1.</source>
        <translation>文档与 %1 中对应的行不一致。</translation>
    </message>
    <message>
        <source>%1 of %2 documents chosen at random are stale, which no queued change explains.</source>
        <translation>随机选取的 %2 条文档中有 %1 个已过时，且无法用积压解释。</translation>
    </message>
    <message>
        <source>Check the set-up, with “joinwatch doctor”.</source>
        <translation>请用“joinwatch doctor”检查配置。</translation>
    </message>
    <message>
        <source>Search has not been compared with MySQL yet.</source>
        <translation>尚未把搜索端与 MySQL 比对。</translation>
    </message>
    <message>
        <source>Whether search is behind is not known.</source>
        <translation>无法确定搜索端是否落后。</translation>
    </message>
    <message>
        <source>Look up a row that changed lately in search, to see whether it is there.</source>
        <translation>请在搜索端查一条最近变更过的行，看它是否已更新。</translation>
    </message>
    <message>
        <source>The backlog should have just cleared.</source>
        <translation>积压应该刚刚消化完。</translation>
    </message>
    <message>
        <source>That is by the model, and was not measured.</source>
        <translation>这是模型推算的结果，未经实测。</translation>
    </message>
    <message>
        <source>No change was seen to arrive in search.</source>
        <translation>未观测到任何变更到达搜索端。</translation>
    </message>
    <message>
        <source>Search is up to date for %1. No change to %2 was seen to arrive.</source>
        <translation>搜索端的 %1 已是最新。未观测到 %2 的变更到达。</translation>
    </message>
    <message>
        <source>Nothing is known from before %1.</source>
        <translation>%1 之前的情况未知。</translation>
    </message>
    <message>
        <source>Watch its source or, if it was not stopped on purpose, have an administrator run:</source>
        <translation>请监控它的源库；如果它不是被有意停止的，请让管理员执行：</translation>
    </message>
    <message>
        <source>This server seems to be a replica, and its lag cannot be read.</source>
        <translation>此服务器似乎是副本，但无法读取其延迟。</translation>
    </message>
    <message>
        <source>This server is a Galera node that does not log the other nodes&apos; writes.</source>
        <translation>此服务器是一个不记录其他节点写入的 Galera 节点。</translation>
    </message>
    <message>
        <source>Watch a node that does, or restart this one in a quiet hour with this under [mysqld]:</source>
        <translation>请监控会记录的节点，或在 [mysqld] 下加入以下设置，并在低峰期重启此节点：</translation>
    </message>
    <message>
        <source>The cause was recorded by a newer JoinWatch.</source>
        <translation>该原因由更新版本的 JoinWatch 记录。</translation>
    </message>
    <message>
        <source>Some changes count with the mean N, because their keys have not been counted yet.</source>
        <translation>部分变更按平均 N 计算，因为它们的键尚未统计。</translation>
    </message>
    <message>
        <source>Some changes count with the mean N, because the server is too busy to be asked for more.</source>
        <translation>部分变更按平均 N 计算，因为服务器太忙，不宜继续查询。</translation>
    </message>
    <message>
        <source>Some changes count with the mean N, because the server did not answer in time. A table may be locked.</source>
        <translation>部分变更按平均 N 计算，因为服务器未及时应答。可能有表被锁。</translation>
    </message>
    <message>
        <source>Some changes count with the mean N, because the server answered with error %1.</source>
        <translation>部分变更按平均 N 计算，因为服务器返回了错误 %1。</translation>
    </message>
    <message>
        <source>Some changes count with the mean N, because their table&apos;s columns may have moved since, and the binlog does not name them. With binlog_row_metadata = FULL it does.</source>
        <translation>部分变更按平均 N 计算，因为其表的列顺序此后可能已改变，而 binlog 未记录列名。设置 binlog_row_metadata = FULL 即可记录。</translation>
    </message>
    <message>
        <source>The filter was applied with today&apos;s schema, which may have changed since this binlog was written.</source>
        <translation>过滤条件按当前的表结构应用，而表结构在此 binlog 写入之后可能已改变。</translation>
    </message>
    <message>
        <source>Connected to search.</source>
        <translation>已连接到搜索端。</translation>
    </message>
    <message>
        <source>%1 moved from %2 to %3.</source>
        <translation>%1 已从 %2 切换到 %3。</translation>
    </message>
    <message>
        <source>The index behind %1 was created again, restored or recovered.</source>
        <translation>%1 背后的索引被重新创建、还原或恢复。</translation>
    </message>
    <message>
        <source>%1 switched from version %2 to %3.</source>
        <translation>%1 已从版本 %2 切换到 %3。</translation>
    </message>
    <message>
        <source>The application %1 is frozen.</source>
        <translation>应用 %1 已被冻结。</translation>
    </message>
    <message>
        <source>The application %1 is locked (%2).</source>
        <translation>应用 %1 已被锁定（%2）。</translation>
    </message>
    <message>
        <source>The application %1 is over its storage quota.</source>
        <translation>应用 %1 已超出存储配额。</translation>
    </message>
    <message>
        <source>The application %1 accepts writes.</source>
        <translation>应用 %1 可以写入。</translation>
    </message>
    <message>
        <source>The pipeline leaves out part of the application %1: %2. Those changes are not counted here, but they count against the limits.</source>
        <translation>此链路略去了应用 %1 的一部分：%2。这些变更未在此统计，但仍占用上限。</translation>
    </message>
    <message>
        <source>Freshness is not measured while MySQL is busy.</source>
        <translation>MySQL 繁忙期间不测量时效。</translation>
    </message>
    <message>
        <source>No document has been found yet to learn the fields from.</source>
        <translation>尚未找到可用来识别字段的文档。</translation>
    </message>
    <message>
        <source>Refresh is turned off for the index %1, so searches do not see what is written.</source>
        <translation>索引 %1 已关闭刷新，因此搜索看不到写入的内容。</translation>
    </message>
    <message>
        <source>Neither the id nor a field of the documents holds the key of a row of %1.</source>
        <translation>文档的 ID 和字段都不包含 %1 中行的键。</translation>
    </message>
    <message>
        <source>No MySQL index serves the key of %1, so its rows cannot be read to compare them.</source>
        <translation>MySQL 中没有索引支持 %1 的键，因此无法读取其行来比对。</translation>
    </message>
    <message>
        <source>No MySQL index serves the join to %1, so the documents of a changed row cannot be found.</source>
        <translation>MySQL 中没有索引支持到 %1 的关联，因此找不到变更行对应的文档。</translation>
    </message>
    <message>
        <source>Several rows of %1 have the same key, so they cannot be compared with a document.</source>
        <translation>%1 中有多行的键相同，因此无法与文档比对。</translation>
    </message>
    <message>
        <source>No field of the documents holds a column of %1.</source>
        <translation>文档中没有任何字段对应 %1 的列。</translation>
    </message>
    <message>
        <source>The two servers share no GTIDs and log whole seconds, so changes in the second of the failover may be missing.</source>
        <translation>两台服务器没有共同的 GTID，且只按整秒记录时间，因此主备切换那一秒的变更可能缺失。</translation>
    </message>
    <message>
        <source>The server that took over does not log what it replicated (log_slave_updates), so the last changes of the old one may be missing.</source>
        <translation>接管的服务器不记录它复制来的变更（log_slave_updates），因此原服务器最后的变更可能缺失。</translation>
    </message>
    <message>
        <source>The server lists the binlog %1, but the file has been removed.</source>
        <translation>服务器列出了 binlog %1，但该文件已被删除。</translation>
    </message>
    <message>
        <source>The server cannot read part of its binlog. %1</source>
        <translation>服务器无法读取其 binlog 的一部分。%1</translation>
    </message>
    <message>
        <source>The server no longer has that part of the binlog, as after a reset or a failover.</source>
        <translation>服务器上已没有这部分 binlog，重置或主备切换之后就会如此。</translation>
    </message>
    <message>
        <source>The look-back stopped early, to stay within its budget of %1 of binlog (--byte-budget).</source>
        <translation>回溯提前结束，以免超出 %1 的 binlog 读取预算（--byte-budget）。</translation>
    </message>
    <message>
        <source>The server&apos;s clock stepped forward by %1.</source>
        <translation>服务器时钟向前跳了 %1。</translation>
    </message>
    <message>
        <source>Condition %1 is not of the form column=value. Use = != &lt;&gt; &lt; &lt;= &gt; &gt;=, IN, NOT IN or IS [NOT] NULL, quote values that hold punctuation, and separate conditions with a plain comma or AND. OR, LIKE, BETWEEN and functions are not supported.</source>
        <translation>条件 %1 不是“列=值”的形式。请使用 = != &lt;&gt; &lt; &lt;= &gt; &gt;=、IN、NOT IN 或 IS [NOT] NULL，含标点的值要加引号，条件之间用半角逗号或 AND 分隔。不支持 OR、LIKE、BETWEEN 和函数。</translation>
    </message>
    <message>
        <source>Condition %1 has null in its list. Use IS NULL or IS NOT NULL.</source>
        <translation>条件 %1 的列表中含有 null。请使用 IS NULL 或 IS NOT NULL。</translation>
    </message>
    <message>
        <source>This must be a region id, such as &quot;eu-west-1&quot;.</source>
        <translation>此处必须是地域 ID，例如 &quot;eu-west-1&quot;。</translation>
    </message>
    <message>
        <source>Set only one of user, api_key_env and aws_region.</source>
        <translation>user、api_key_env 和 aws_region 只能设置其中一个。</translation>
    </message>
    <message>
        <source>delay_warning_s (%1) must not be above delay_critical_s (%2).</source>
        <translation>delay_warning_s（%1）不能大于 delay_critical_s（%2）。</translation>
    </message>
    <message>
        <source>This must be a whole number from 1 to 65535.</source>
        <translation>此处必须是 1 到 65535 之间的整数。</translation>
    </message>
    <message>
        <source>Backlog: none now (%3). It peaked at %1 documents at %2.</source>
        <translation>积压：目前没有（%3）。峰值为 %1 条文档，出现在 %2。</translation>
    </message>
    <message>
        <source>at least %1</source>
        <translation>至少 %1</translation>
    </message>
    <message>
        <source>%1 to %2</source>
        <translation>%1 到 %2</translation>
    </message>
    <message>
        <source>Backlog: %1 documents (%2).</source>
        <translation>积压：%1 条文档（%2）。</translation>
    </message>
    <message>
        <source>Delay of %1</source>
        <translation>%1 的延迟</translation>
    </message>
    <message>
        <source>The server offers no TLS, which is Alibaba Cloud RDS&apos;s default, so no login was sent. Without it, anyone on the way can read every changed row. Go on only over a network that you trust, such as a VPC or VPN. The pipeline then has tls = &quot;off&quot;.</source>
        <translation>服务器不提供 TLS（这是阿里云 RDS 的默认设置），因此没有发送登录信息。没有 TLS，网络途中的任何人都能读到每个变更的行。请只在 VPC 或 VPN 等可信网络中继续。继续后链路将设置 tls = &quot;off&quot;。</translation>
    </message>
    <message>
        <source>Backlog, documents</source>
        <translation>积压（文档数）</translation>
    </message>
    <message>
        <source>Documents that were asked for and are not written yet. It is measured where search could be read, and modelled elsewhere, from the limits or the sync&apos;s measured speed.</source>
        <translation>应写入而尚未写入的文档。能读取搜索端时为实测值，其余时间按上限或同步的实测速度由模型推算。</translation>
    </message>
    <message>
        <source>sync stopped</source>
        <translation>同步已停止</translation>
    </message>
    <message>
        <source>Documents that were asked for and are not written yet, and the time until none are. It is measured where search can be read, and modelled from the limits elsewhere.</source>
        <translation>应写入而尚未写入的文档，以及消化完所需的时间。能读取搜索端时为实测值，其余时间按上限由模型推算。</translation>
    </message>
    <message>
        <source>Stopped</source>
        <translation>已停止</translation>
    </message>
    <message>
        <source>In doubt</source>
        <translation>不确定</translation>
    </message>
    <message>
        <source>at most %1</source>
        <translation>最多 %1</translation>
    </message>
    <message>
        <source>Lost</source>
        <translation>丢失</translation>
    </message>
    <message>
        <source>some changes never arrive</source>
        <translation>部分变更始终未到达</translation>
    </message>
    <message>
        <source>The defaults are Alibaba Cloud&apos;s; change them when a ticket has. If the sync does not throttle, a limit gives at most a warning.</source>
        <translation>默认值是阿里云的上限；工单调整上限后请随之修改。如果同步不限流，超限最多只会给出警告。</translation>
    </message>
    <message>
        <source>How far search may be behind</source>
        <translation>搜索端允许落后多久</translation>
    </message>
    <message>
        <source>Warning after, s</source>
        <translation>警告阈值（秒）</translation>
    </message>
    <message>
        <source>Critical after, s</source>
        <translation>严重阈值（秒）</translation>
    </message>
    <message>
        <source>For measured and modelled delay alike. The index&apos;s refresh interval is allowed on top.</source>
        <translation>同时适用于实测和模型推算的延迟。索引的刷新间隔另计。</translation>
    </message>
    <message>
        <source>import takes one of FILE, --view NAME and --region REGION. See joinwatch import --help.</source>
        <translation>import 需要 FILE、--view NAME 和 --region REGION 三者之一。请参阅 joinwatch import --help。</translation>
    </message>
    <message>
        <source>--server is missing: a pipeline file whose [mysql] says where the tables are.</source>
        <translation>缺少 --server：需要一个链路文件，其 [mysql] 指明表的位置。</translation>
    </message>
    <message>
        <source>--changed-since and --sample both say which documents to compare. Give one of them.</source>
        <translation>--changed-since 和 --sample 都用于指定要比对的文档，请只给出其中一个。</translation>
    </message>
    <message>
        <source>--webhook-env is missing: the environment variable that holds the URL.</source>
        <translation>缺少 --webhook-env：保存 URL 的环境变量。</translation>
    </message>
    <message>
        <source>%1 is not UTF-8.</source>
        <translation>%1 不是 UTF-8 编码。</translation>
    </message>
    <message>
        <source>--script would overwrite %1. Choose another file.</source>
        <translation>--script 会覆盖 %1，请另选文件。</translation>
    </message>
    <message>
        <source>Stopped before the plan was made.</source>
        <translation>评估尚未完成即已停止。</translation>
    </message>
    <message>
        <source>The webhook took the test message.</source>
        <translation>Webhook 已接收测试消息。</translation>
    </message>
    <message>
        <source>The last alert has not reached the webhook.</source>
        <translation>最后一条告警未能送达 Webhook。</translation>
    </message>
    <message>
        <source>The webhook&apos;s host is not known.</source>
        <translation>无法解析 Webhook 的主机名。</translation>
    </message>
    <message>
        <source>The webhook&apos;s certificate is not trusted.</source>
        <translation>Webhook 的证书不受信任。</translation>
    </message>
    <message>
        <source>The webhook cannot be reached.</source>
        <translation>无法连接 Webhook。</translation>
    </message>
    <message>
        <source>The webhook did not answer in time, or sent a redirect, which is not followed.</source>
        <translation>Webhook 未及时应答，或返回了重定向（不会跟随）。</translation>
    </message>
    <message>
        <source>--webhook-env takes the name of an environment variable, since the URL is a secret.</source>
        <translation>--webhook-env 接受的是环境变量的名称，因为 URL 属于机密。</translation>
    </message>
    <message>
        <source>The environment variable %1 must hold the webhook&apos;s URL, from https:// on.</source>
        <translation>环境变量 %1 必须是 Webhook 的 URL，以 https:// 开头。</translation>
    </message>
    <message>
        <source>%1 is set, but only the formats dingtalk and feishu are signed.</source>
        <translation>已设置 %1，但只有 dingtalk 和 feishu 格式需要签名。</translation>
    </message>
    <message>
        <source>The webhook takes messages again.</source>
        <translation>Webhook 已恢复接收消息。</translation>
    </message>
    <message>
        <source>An alert could not be posted for an hour, and is given up.</source>
        <translation>一条告警一小时内都未能发出，已放弃。</translation>
    </message>
    <message>
        <source>Writes the post-mortem of the latest incident.</source>
        <translation>生成最近一次故障的复盘报告。</translation>
    </message>
    <message>
        <source>Prints the pipeline for a SELECT, a view, a Canal or
Logstash file, or an Alibaba Cloud application.</source>
        <translation>根据 SELECT、视图、Canal 或 Logstash 文件，
或阿里云应用输出链路。</translation>
    </message>
    <message>
        <source>Compares the index with MySQL.</source>
        <translation>比对索引与 MySQL。</translation>
    </message>
    <message>
        <source>Prices an UPDATE or DELETE without running it.</source>
        <translation>评估 UPDATE 或 DELETE 的代价，不执行它。</translation>
    </message>
    <message>
        <source>A .md or .pdf file. Default: Markdown on stdout.</source>
        <translation>.md 或 .pdf 文件。默认：Markdown 写到标准输出。</translation>
    </message>
    <message>
        <source>Post each change of status to the URL in it.</source>
        <translation>每次状态变化都发送到该变量中的 URL。</translation>
    </message>
    <message>
        <source>Default: json.</source>
        <translation>默认：json。</translation>
    </message>
    <message>
        <source>Post a test message, and record nothing.</source>
        <translation>发送一条测试消息，不录制。</translation>
    </message>
    <message>
        <source>Its [mysql] says where the tables are. That and
any [search] are carried over.</source>
        <translation>其 [mysql] 指明表的位置。该节和
[search] 节（如有）会被沿用。</translation>
    </message>
    <message>
        <source>Import this view, in place of FILE.</source>
        <translation>导入此视图，代替 FILE。</translation>
    </message>
    <message>
        <source>Import from Alibaba Cloud, such as cn-hangzhou.</source>
        <translation>从阿里云导入，例如 cn-hangzhou。</translation>
    </message>
    <message>
        <source>Only the documents that the binlog has touched.</source>
        <translation>只比对 binlog 涉及的文档。</translation>
    </message>
    <message>
        <source>Only so many, chosen at random.</source>
        <translation>只随机比对这么多条。</translation>
    </message>
    <message>
        <source>List the wrong documents there, for a repair job.</source>
        <translation>将有误的文档列入该文件，供修复任务使用。</translation>
    </message>
    <message>
        <source>Do not pause to spare the servers.</source>
        <translation>不为减轻服务器负担而暂停。</translation>
    </message>
    <message>
        <source>It is never sent. @FILE reads it from a file.</source>
        <translation>不会发送该语句。@FILE 表示从文件读取。</translation>
    </message>
    <message>
        <source>Write the same change there, in paced chunks.</source>
        <translation>将同样的变更分批限速写入该文件。</translation>
    </message>
    <message>
        <source>The sync seems to filter rows by %1, so such rows raise no alarm.</source>
        <translation>同步任务似乎按 %1 过滤行，因此这类行不会触发告警。</translation>
    </message>
    <message>
        <source>They are still counted as changes until the pipeline has the same `filter`.</source>
        <translation>在链路设置相同的 `filter` 之前，它们仍计为变更。</translation>
    </message>
    <message>
        <source>Saved %1. It is no longer one transaction: each chunk commits.</source>
        <translation>已保存 %1。它不再是单个事务：每一批分别提交。</translation>
    </message>
    <message>
        <source>Saved %1. Only you can read it.</source>
        <translation>已保存 %1，只有您可以读取。</translation>
    </message>
    <message>
        <source>No index on (%1) serves the inner join to %2, so N of the other joins comes from a paced pass over the table.</source>
        <translation>(%1) 上没有可用于内连接 %2 的索引，因此其他关联的 N 来自对该表的限速扫描。</translation>
    </message>
    <message>
        <source>The assignments build on each other too often to be priced.</source>
        <translation>各赋值之间的依赖层数过多，无法评估。</translation>
    </message>
    <message>
        <source>%1 is not in the pipeline, but its binlog counts against the source&apos;s byte limit.</source>
        <translation>%1 不在链路中，但其 binlog 会计入源库的字节上限。</translation>
    </message>
    <message>
        <source>%1 is not in a database of the pipeline, so the sync passes over it.</source>
        <translation>%1 不在链路的任何数据库中，同步任务会跳过它。</translation>
    </message>
    <message>
        <source>It moves documents between the keys that it changes, so their N depends on the order of the rows. Today&apos;s is used.</source>
        <translation>该语句会在所变更的键之间移动文档，因此这些键的 N 取决于行的顺序。这里使用当前值。</translation>
    </message>
    <message>
        <source>The server computes %1, which decides what is synced. Today&apos;s value is used.</source>
        <translation>%1 由服务器计算，且决定哪些行被同步。这里使用当前值。</translation>
    </message>
    <message>
        <source>%1 has no primary key, so a row that the join matches twice counts twice.</source>
        <translation>%1 没有主键，因此被连接匹配两次的行会计两次。</translation>
    </message>
    <message>
        <source>A foreign key cascades from %1 into watched tables, and those rows are not priced. Before MySQL 9.6 the binlog omits them, so search will miss their changes.</source>
        <translation>外键会从 %1 级联到被监控的表，这些行未计入评估。MySQL 9.6 之前的 binlog 不记录它们，因此搜索端会漏掉这些变更。</translation>
    </message>
    <message>
        <source>What the triggers of %1 change is not priced.</source>
        <translation>%1 的触发器所做的变更未计入评估。</translation>
    </message>
    <message>
        <source>Its LIMIT may take other rows than those that were priced.</source>
        <translation>其 LIMIT 实际选中的行可能与评估的不同。</translation>
    </message>
    <message>
        <source>Its join gives one row several new values. The first was priced.</source>
        <translation>其连接使同一行得到多个新值。这里按第一个评估。</translation>
    </message>
    <message>
        <source>%1 may have another value when the statement is run.</source>
        <translation>执行语句时 %1 的值可能不同。</translation>
    </message>
    <message>
        <source>It changes %1 under two names, which were priced apart.</source>
        <translation>该语句以两个名称变更 %1，二者是分别评估的。</translation>
    </message>
    <message>
        <source>Finding its rows takes longer than a query may, even in the smallest piece. Look for a subquery, join or ORDER BY that no index serves, or a table with no primary key.</source>
        <translation>即使按最小的范围，查找涉及的行也超过了查询时限。请检查是否有无索引可用的子查询、连接或 ORDER BY，或没有主键的表。</translation>
    </message>
    <message>
        <source>Written by JoinWatch for the load at %1. Rows: %2. Chunks: %3. It takes about %4.</source>
        <translation>由 JoinWatch 按 %1 的负载生成。行数：%2。批数：%3。约需 %4。</translation>
    </message>
    <message>
        <source>This is no longer one transaction. Each chunk commits, and others see it at once.</source>
        <translation>这不再是单个事务。每一批分别提交，其他会话立即可见。</translation>
    </message>
    <message>
        <source>Run it as mysql &lt; FILE, which stops at the first error. Then go on from that chunk.</source>
        <translation>请用 mysql &lt; FILE 执行，它会在第一个错误处停止，之后从该批继续。</translation>
    </message>
    <message>
        <source>It names the rows that LIMIT took at that time.</source>
        <translation>脚本列出的是 LIMIT 在当时选中的行。</translation>
    </message>
    <message>
        <source>The server sets %1 to the time of each chunk.</source>
        <translation>服务器会把 %1 设为每一批的执行时间。</translation>
    </message>
    <message>
        <source>A read-only account sees no triggers, so this stops the script if the table has one.</source>
        <translation>只读账号看不到触发器，因此如果该表有触发器，下面的语句会终止脚本。</translation>
    </message>
    <message>
        <source>Where the trigger does the same in any order and at any time, remove the next two lines.</source>
        <translation>如果触发器的效果与顺序和时间无关，可删除下面两行。</translation>
    </message>
    <message>
        <source>No script was written. %1</source>
        <translation>未生成脚本。%1</translation>
    </message>
    <message>
        <source>Chunk %1. Rows: %2. Documents: %3.</source>
        <translation>第 %1 批。行数：%2。文档数：%3。</translation>
    </message>
    <message>
        <source>It changes several tables, so one chunk could change what the next one joins. Write a statement for each.</source>
        <translation>该语句变更多张表，前一批可能改变后一批的连接结果。请为每张表单独写一条语句。</translation>
    </message>
    <message>
        <source>%1 has no primary key that can be cut into ranges.</source>
        <translation>%1 没有可按范围切分的主键。</translation>
    </message>
    <message>
        <source>It changes the key of %1, so a row could move into a later chunk.</source>
        <translation>该语句变更 %1 的键，行可能移入后面的批次。</translation>
    </message>
    <message>
        <source>It can change the unique key %1, where a duplicate depends on the order of the rows and would stop the script half-way.</source>
        <translation>该语句可能变更唯一键 %1，是否重复取决于行的顺序，可能使脚本中途停止。</translation>
    </message>
    <message>
        <source>%1 can give each chunk another value. Write a literal in its place.</source>
        <translation>%1 在每一批中的值可能不同，请改用字面量。</translation>
    </message>
    <message>
        <source>Its LIMIT leaves the choice of rows to the server. End its ORDER BY with %1.</source>
        <translation>其 LIMIT 把选哪些行交给了服务器。请让 ORDER BY 以 %1 结尾。</translation>
    </message>
    <message>
        <source>A subquery leaves the choice of rows to the server, which may choose anew for each chunk. With LIMIT, order one table by a unique key; with GROUP BY, select only grouped columns and aggregates.</source>
        <translation>子查询把选哪些行交给了服务器，每一批的选择可能不同。使用 LIMIT 时，请对单张表按唯一键排序；使用 GROUP BY 时，请只选择分组列和聚合值。</translation>
    </message>
    <message>
        <source>Its join gives one row several new values, and the server may take any of them.</source>
        <translation>其连接使同一行得到多个新值，服务器可能取其中任意一个。</translation>
    </message>
    <message>
        <source>One assignment reads what another writes, and with a join or subquery the server may make them in any order.</source>
        <translation>一个赋值读取了另一个赋值写入的列，而带连接或子查询时服务器可按任意顺序赋值。</translation>
    </message>
    <message>
        <source>A join or subquery reads what it writes to %1, so each chunk would see those before it.</source>
        <translation>连接或子查询读取了该语句写入 %1 的内容，每一批都会看到之前各批的结果。</translation>
    </message>
    <message>
        <source>Through the foreign key %1, one chunk changes or constrains rows that the next one reads.</source>
        <translation>通过外键 %1，前一批会变更或约束后一批读取的行。</translation>
    </message>
    <message>
        <source>%1 has a trigger, whose effect can depend on the order and the time of the changes.</source>
        <translation>%1 有触发器，其效果可能取决于变更的顺序和时间。</translation>
    </message>
    <message>
        <source>The pipeline has no one default database. Write %1 with its own.</source>
        <translation>该链路没有唯一的默认数据库，请为 %1 写明数据库。</translation>
    </message>
    <message>
        <source>The view %1 is refused. What it reads and calls cannot be checked, so name the tables behind it.</source>
        <translation>不接受视图 %1。无法检查它读取和调用的内容，请直接写出其背后的表。</translation>
    </message>
    <message>
        <source>Alibaba Cloud&apos;s search API does not list an application&apos;s documents.</source>
        <translation>阿里云的搜索 API 不能列出应用的全部文档。</translation>
    </message>
    <message>
        <source>The reply to a search is not a search result.</source>
        <translation>搜索请求的应答不是搜索结果。</translation>
    </message>
    <message>
        <source>A page of the index&apos;s documents was lost on the way.</source>
        <translation>索引的一页文档在传输中丢失。</translation>
    </message>
    <message>
        <source>A search timed out on the server.</source>
        <translation>搜索在服务器上超时。</translation>
    </message>
    <message>
        <source>This account cannot read the definition of the view %1.%2. Import its SELECT from a file, or grant SHOW VIEW on it.</source>
        <translation>此账号无法读取视图 %1.%2 的定义。请从文件导入其 SELECT，或授予 SHOW VIEW 权限。</translation>
    </message>
    <message>
        <source>the pipeline</source>
        <translation>链路</translation>
    </message>
    <message>
        <source>The file that statement_filepath names is not here. Put %1 in %2, or import that file itself.</source>
        <translation>statement_filepath 指定的文件不在这里。请把 %1 放到 %2，或直接导入该文件。</translation>
    </message>
    <message>
        <source>This pipeline needs an edit before it can be watched. %1</source>
        <translation>此链路需要修改后才能监控。%1</translation>
    </message>
    <message>
        <source>No database is named. Set database in [mysql], or write &quot;database.view&quot;.</source>
        <translation>未指定数据库。请在 [mysql] 中设置 database，或写成“数据库.视图”。</translation>
    </message>
    <message>
        <source>There is no view %1.%2, or this account lacks SELECT on it.</source>
        <translation>不存在视图 %1.%2，或此账号对它没有 SELECT 权限。</translation>
    </message>
    <message>
        <source>The pipeline has method = &quot;counters&quot;, so the binlog is not read.</source>
        <translation>链路设置了 method = &quot;counters&quot;，因此不读取 binlog。</translation>
    </message>
    <message>
        <source>The field %1 is named like %2, but hardly any document holds that value. If it should, name it in `fields`. If the sync computes it, list the column in `not_compared`.</source>
        <translation>字段 %1 与 %2 名称相近，但几乎没有文档含有该值。如果应当一致，请在 `fields` 中指定；如果由同步任务计算得出，请把该列列入 `not_compared`。</translation>
    </message>
    <message>
        <source>The field %1 differs from %2 in about %3 of the documents. If the sync computes it, list the column in `not_compared`.</source>
        <translation>约 %3 的文档中，字段 %1 与 %2 不一致。如果由同步任务计算得出，请把该列列入 `not_compared`。</translation>
    </message>
    <message>
        <source>It was cancelled.</source>
        <translation>已取消。</translation>
    </message>
    <message>
        <source>Missing documents that have no row in %1: %2. If the sync makes none without one, give that join inner = true before you repair them.</source>
        <translation>在 %1 中没有对应行的缺失文档：%2。如果同步任务本就不为它们生成文档，请先为该关联设置 inner = true，再修复。</translation>
    </message>
    <message>
        <source>Missing documents with a value in %1.%2 that no document was seen to have: %3. If the sync leaves such rows out, give the pipeline that filter before you repair them.</source>
        <translation>%1.%2 的取值从未在任何文档中出现的缺失文档：%3。如果同步任务本就排除这类行，请先为链路设置该过滤条件，再修复。</translation>
    </message>
    <message>
        <source>This will spend about %1 searches of the application&apos;s quota, and more to check differences again.</source>
        <translation>这将消耗应用配额中约 %1 次搜索，复查差异时还会更多。</translation>
    </message>
    <message>
        <source>So extra documents were not looked for. --changed-since finds those of the rows deleted in that time.</source>
        <translation>因此未查找多余的文档。--changed-since 可以找出该时段内被删除的行所遗留的文档。</translation>
    </message>
    <message>
        <source>The binlog reaches back only %1, so earlier changes were not checked.</source>
        <translation>binlog 只能回溯 %1，更早的变更未检查。</translation>
    </message>
    <message>
        <source>The binlog does not name the rows of every change, so only a verify of everything is sure.</source>
        <translation>binlog 未记录每次变更涉及的行，因此只有全量比对才可靠。</translation>
    </message>
    <message>
        <source>A sample is drawn from the rows, so it says nothing of extra documents.</source>
        <translation>样本取自表中的行，因此无法说明是否有多余的文档。</translation>
    </message>
    <message>
        <source>The sync is too far behind to tell late documents from wrong ones.</source>
        <translation>同步滞后太多，无法区分延迟的文档和有误的文档。</translation>
    </message>
    <message>
        <source>Documents whose joined rows could not all be read: %1. They have over 10,000 rows in a child table, or a join that no index can serve.</source>
        <translation>关联行未能全部读取的文档：%1。它们在某张子表中超过 10,000 行，或某个关联没有可用的索引。</translation>
    </message>
    <message>
        <source>Documents of some other kind, which lack the prefix or the fields that name a row: %1. They are not judged.</source>
        <translation>缺少前缀或标识行的字段的其他类型文档：%1。未对它们作判断。</translation>
    </message>
    <message>
        <source>Searches of the application&apos;s quota that this spent: %1.</source>
        <translation>本次消耗的应用配额搜索次数：%1。</translation>
    </message>
    <message>
        <source>The pipeline has no [search] section, so there is no index to compare.</source>
        <translation>链路没有 [search] 节，因此没有可比对的索引。</translation>
    </message>
    <message>
        <source>Alerts for this pipeline will arrive here. This message says nothing of its status.</source>
        <translation>此链路的告警会发送到这里。本消息不代表其状态。</translation>
    </message>
    <message>
        <source>Test</source>
        <translation>测试</translation>
    </message>
    <message>
        <source>Recovered</source>
        <translation>已恢复</translation>
    </message>
    <message>
        <source>The webhook refused the message with code %1: %2</source>
        <translation>Webhook 拒绝了消息，错误码 %1：%2</translation>
    </message>
    <message>
        <source>The webhook answered with HTTP status %1: %2</source>
        <translation>Webhook 返回 HTTP 状态 %1：%2</translation>
    </message>
    <message>
        <source>The webhook&apos;s reply is not that of this service. Check --webhook-format.</source>
        <translation>Webhook 的应答不属于该服务。请检查 --webhook-format。</translation>
    </message>
    <message>
        <source>Most of those sampled since %1 are missing, while later changes to other tables have arrived.</source>
        <translation>自 %1 起抽样的变更大多缺失，而其他表之后的变更已到达。</translation>
    </message>
    <message>
        <source>List the wrong documents with “joinwatch verify”, and find why the sync drops changes to %1. Waiting will not help.</source>
        <translation>请用“joinwatch verify”列出有误的文档，并查明同步任务为何丢弃 %1 的变更。等待无济于事。</translation>
    </message>
    <message>
        <source>In the last minute each secondary change rewrote %1 documents, and just before that more than the advised %2.</source>
        <translation>最近一分钟，每次附表变更重写 %1 条文档，而此前不久曾超过建议的 %2。</translation>
    </message>
    <message>
        <source>N may have been different at the time, because the binlog does not show every move since: after a schema change, a cascade, a partial row image or a gap, or where the rows around a relinked row could not be looked up.</source>
        <translation>当时的 N 可能不同，因为 binlog 未体现此后的全部移动：发生过表结构变更、级联、不完整的行镜像或缺口，或无法查到改变关联的行周围的行。</translation>
    </message>
    <message>
        <source>This Canal mapping has no sql under esMapping.</source>
        <translation>此 Canal 映射的 esMapping 下没有 sql。</translation>
    </message>
    <message>
        <source>The relations are left out. Parent and child documents share an index, but each kind needs a pipeline of its own.</source>
        <translation>已略去 relations。父子文档共用一个索引，但每种文档需要各自的链路。</translation>
    </message>
    <message>
        <source>This is not valid YAML, or is nested too deeply. Check the indentation and the quotes up to character %1.</source>
        <translation>这不是有效的 YAML，或嵌套过深。请检查第 %1 个字符之前的缩进和引号。</translation>
    </message>
    <message>
        <source>A document is not one row of any table. This one stands in as the primary table, so rows that share a document count apart</source>
        <translation>文档不对应任何一张表的单行。这里以此表作为主表，因此属于同一文档的多行会分别计数</translation>
    </message>
    <message>
        <source>No id is stated, so this is taken for the primary table. If that is wrong, call the id&apos;s column _id</source>
        <translation>未指明 id，因此将此表视为主表。如果不对，请把 id 列命名为 _id</translation>
    </message>
    <message>
        <source>The id is not a prefix followed by columns of %1 with one separator between them, so its form will be learned from the index, if it can be.</source>
        <translation>id 不是“前缀加 %1 的若干列并以同一分隔符连接”的形式，因此会尽可能从索引中学习其形式。</translation>
    </message>
    <message>
        <source>Left out, as no equal columns join it, so its changes are not counted</source>
        <translation>已略去：没有等值列与之连接，因此其变更不计数</translation>
    </message>
    <message>
        <source>Left out, as no join or filter can say it, so rows that fail it are counted too</source>
        <translation>已略去：无法用关联或过滤条件表达，因此不满足它的行也会计数</translation>
    </message>
    <message>
        <source>Taken for a polling cursor, which sees no deletes, and not for a filter</source>
        <translation>视为轮询游标（看不到删除），而不是过滤条件</translation>
    </message>
    <message>
        <source>Warning: the cursor does not cover this table, so its changes never arrive by themselves</source>
        <translation>警告：游标未覆盖此表，因此其变更不会自行到达</translation>
    </message>
    <message>
        <source>Warning: the cursor follows only this table&apos;s key, so its updates never arrive</source>
        <translation>警告：游标只跟踪此表的键，因此其更新不会到达</translation>
    </message>
    <message>
        <source>The sync writes to the index %1, which replaces %2.</source>
        <translation>同步任务写入索引 %1，已用它替换 %2。</translation>
    </message>
    <message>
        <source>[search] is left out, since neither it nor the sync names an index.</source>
        <translation>已略去 [search]，因为它和同步任务都未指定索引。</translation>
    </message>
    <message>
        <source>To measure freshness, add a [search] section with its url and index = &quot;%1&quot;.</source>
        <translation>要测量时效，请添加 [search] 节，写明 url 和 index = &quot;%1&quot;。</translation>
    </message>
    <message>
        <source>The sync connects to another database than %1, whose tables are used here.</source>
        <translation>同步任务连接的不是 %1，而这里使用的是该数据库的表。</translation>
    </message>
    <message>
        <source>This jdbc input has neither statement nor statement_filepath.</source>
        <translation>此 jdbc 输入既没有 statement，也没有 statement_filepath。</translation>
    </message>
    <message>
        <source>The SQL is in a file of its own. Notes on the SQL give the lines of that file.</source>
        <translation>SQL 位于单独的文件中。关于 SQL 的说明使用该文件的行号。</translation>
    </message>
    <message>
        <source>The index is left out, since its name is computed.</source>
        <translation>已略去索引，因为其名称是计算得出的。</translation>
    </message>
    <message>
        <source>This Logstash pipeline has no jdbc input.</source>
        <translation>此 Logstash 管道没有 jdbc 输入。</translation>
    </message>
    <message>
        <source>This jdbc input is left out, since a pipeline describes one. To import it, put it first.</source>
        <translation>已略去此 jdbc 输入，因为一条链路只描述一个输入。要导入它，请把它放在最前面。</translation>
    </message>
    <message>
        <source>What this filter does to events is left out, so the fields&apos; names will be learned from the index.</source>
        <translation>已略去此 filter 对事件的处理，字段名将从索引中学习。</translation>
    </message>
    <message>
        <source>Logstash&apos;s syntax needs %1 here.</source>
        <translation>按 Logstash 的语法，这里应为 %1。</translation>
    </message>
    <message>
        <source>The quote %1 is not closed.</source>
        <translation>引号 %1 没有闭合。</translation>
    </message>
    <message>
        <source>a name, a value or a closing bracket</source>
        <translation>名称、值或右括号</translation>
    </message>
    <message>
        <source>This is nested more than %1 deep.</source>
        <translation>嵌套超过 %1 层。</translation>
    </message>
    <message>
        <source>=&gt; or {</source>
        <translation>=&gt; 或 {</translation>
    </message>
    <message>
        <source>This is not UTF-8. Save the file as UTF-8.</source>
        <translation>这不是 UTF-8 编码，请将文件另存为 UTF-8。</translation>
    </message>
    <message>
        <source>View %1: %2</source>
        <translation>视图 %1：%2</translation>
    </message>
    <message>
        <source>A SELECT was expected. JoinWatch imports a SELECT, a CREATE VIEW, a Canal adapter mapping with esMapping, or a Logstash pipeline with a jdbc input.</source>
        <translation>这里应为 SELECT。JoinWatch 可导入 SELECT、CREATE VIEW、含 esMapping 的 Canal 适配器映射，或含 jdbc 输入的 Logstash 管道。</translation>
    </message>
    <message>
        <source>This SELECT reads no table.</source>
        <translation>此 SELECT 未读取任何表。</translation>
    </message>
    <message>
        <source>Left out, as only the first part of a UNION is imported</source>
        <translation>已略去：UNION 只导入第一部分</translation>
    </message>
    <message>
        <source>No database is named for %1. Set database in [mysql].</source>
        <translation>未为 %1 指定数据库。请在 [mysql] 中设置 database。</translation>
    </message>
    <message>
        <source>Every partition is counted, not only these</source>
        <translation>所有分区都会计数，而不只是这些</translation>
    </message>
    <message>
        <source>USING needs a column %1 on both sides.</source>
        <translation>USING 要求两侧都有 %1 列。</translation>
    </message>
    <message>
        <source>No table is called %1 here.</source>
        <translation>这里没有名为 %1 的表。</translation>
    </message>
    <message>
        <source>Left out, so every row is counted</source>
        <translation>已略去，因此所有行都会计数</translation>
    </message>
    <message>
        <source>The SQL has more than %L1 subqueries and joins.</source>
        <translation>SQL 中的子查询和连接超过 %L1 个。</translation>
    </message>
    <message>
        <source>With its views and stars written out, the SQL has more than %L1 parts.</source>
        <translation>展开视图和星号后，SQL 的组成部分超过 %L1 个。</translation>
    </message>
    <message>
        <source>The SQL is nested more than %1 deep.</source>
        <translation>SQL 嵌套超过 %1 层。</translation>
    </message>
    <message>
        <source>The SQL has more than %L1 conditions.</source>
        <translation>SQL 中的条件超过 %L1 个。</translation>
    </message>
    <message>
        <source>More than one table has a column %1.</source>
        <translation>不止一张表有 %1 列。</translation>
    </message>
    <message>
        <source>No table here has a column %1, or this account lacks SELECT on it.</source>
        <translation>这里没有哪张表有 %1 列，或此账号对它没有 SELECT 权限。</translation>
    </message>
    <message>
        <source>If this function reads other rows, their changes are not counted</source>
        <translation>如果此函数读取其他行，那些行的变更不计数</translation>
    </message>
    <message>
        <source>This is larger than %1 MB, which is the most that is imported.</source>
        <translation>超过了可导入的上限 %1 MB。</translation>
    </message>
    <message>
        <source>From %1 until at least %2, search lacked changes that the sync had lost.</source>
        <translation>从 %1 起至少到 %2，搜索端缺少被同步任务丢失的变更。</translation>
    </message>
    <message>
        <source>From %1 to %2, search was up to %3 behind (%4).</source>
        <translation>从 %1 到 %2，搜索端最多滞后 %3（%4）。</translation>
    </message>
    <message>
        <source>From %1 until at least %2, search was up to %3 behind (%4).</source>
        <translation>从 %1 起至少到 %2，搜索端最多滞后 %3（%4）。</translation>
    </message>
    <message>
        <source>Combined limit</source>
        <translation>合计变更上限</translation>
    </message>
    <message>
        <source>Byte limit</source>
        <translation>字节上限</translation>
    </message>
    <message>
        <source>Sync stopped</source>
        <translation>同步已停止</translation>
    </message>
    <message>
        <source>Sync too slow</source>
        <translation>同步过慢</translation>
    </message>
    <message>
        <source>Changes lost</source>
        <translation>变更丢失</translation>
    </message>
    <message>
        <source>Not explained</source>
        <translation>原因不明</translation>
    </message>
    <message>
        <source>&quot;%1&quot; is not among this table&apos;s columns. List it there too.</source>
        <translation>“%1”不在此表的 columns 中，请同时列在那里。</translation>
    </message>
    <message>
        <source>A [mysql] section that says where the tables are is required.</source>
        <translation>需要 [mysql] 节来指明表的位置。</translation>
    </message>
    <message>
        <source>Each chunk repeats the statement, so the script would be over %1 MB. Put the long list into a table, and join that.</source>
        <translation>每一批都会重复该语句，脚本将超过 %1 MB。请把长列表放入一张表，再与之连接。</translation>
    </message>
    <message>
        <source>No pace keeps search fresh at present.</source>
        <translation>目前任何速度都无法保持搜索端的时效。</translation>
    </message>
    <message>
        <source>No pace is known to be safe while the present load is not known.</source>
        <translation>当前负载未知，无法确定安全的速度。</translation>
    </message>
    <message>
        <source>so far</source>
        <translation>至今</translation>
    </message>
    <message>
        <source>as it is (predicted)</source>
        <translation>直接执行（预测）</translation>
    </message>
    <message>
        <source>paced (predicted)</source>
        <translation>限速执行（预测）</translation>
    </message>
    <message>
        <source>more than %1</source>
        <translation>超过 %1</translation>
    </message>
    <message>
        <source>Fine as it is.</source>
        <translation>可以直接执行。</translation>
    </message>
    <message>
        <source>Pace it. As it is, search would fall %1 behind.</source>
        <translation>请限速执行。直接执行会使搜索端滞后 %1。</translation>
    </message>
    <message>
        <source>Pace it. As it is, it would breach the sync&apos;s limits.</source>
        <translation>请限速执行。直接执行会超过同步上限。</translation>
    </message>
    <message>
        <source>Not now. The sync has stopped.</source>
        <translation>现在不行：同步已停止。</translation>
    </message>
    <message>
        <source>Not now. The present load leaves the sync no room.</source>
        <translation>现在不行：当前负载下同步任务没有余量。</translation>
    </message>
    <message>
        <source>Cannot tell. It would be fine on a sync that keeps up, but that is not known.</source>
        <translation>无法判断。如果同步跟得上则没有问题，但这一点未知。</translation>
    </message>
    <message>
        <source>Rows changed in %1: %2. Documents rewritten: %3.</source>
        <translation>%1 中变更的行数：%2。重写的文档数：%3。</translation>
    </message>
    <message>
        <source>These are estimates.</source>
        <translation>以上为估算值。</translation>
    </message>
    <message>
        <source>Binlog: about %1 MB.</source>
        <translation>Binlog：约 %1 MB。</translation>
    </message>
    <message>
        <source>Rows that match but hold those values already: %1.</source>
        <translation>符合条件但已是这些值的行数：%1。</translation>
    </message>
    <message>
        <source>It sets no synced column. The documents still count, since the sync may not skip such updates.</source>
        <translation>该语句不修改任何同步字段。文档仍然计入，因为同步任务未必会跳过这类更新。</translation>
    </message>
    <message>
        <source>If the sync were restarted now, changes would wait up to %1.</source>
        <translation>如果现在重启同步任务，变更最多等待 %1。</translation>
    </message>
    <message>
        <source>As it is, changes would wait %1, and at this load the backlog would not clear within %2.</source>
        <translation>直接执行时，变更将等待 %1，且按此负载积压在 %2 内无法消化。</translation>
    </message>
    <message>
        <source>As it is, search would be more than %1 behind for %2, and would catch up after %3.</source>
        <translation>直接执行时，搜索端滞后超过 %1 的时间将持续 %2，并在 %3 后追平。</translation>
    </message>
    <message>
        <source>There can be no script. %1</source>
        <translation>无法生成脚本。%1</translation>
    </message>
    <message>
        <source>The first %1 are a wait for the present backlog.</source>
        <translation>最初的 %1 用于等待当前积压消化。</translation>
    </message>
    <message>
        <source>It is then no longer one transaction.</source>
        <translation>这样它就不再是单个事务。</translation>
    </message>
    <message>
        <source>Modelled at the limits.</source>
        <translation>按上限推算。</translation>
    </message>
    <message>
        <source>Modelled at the sync&apos;s measured speed, %1 documents/s.</source>
        <translation>按同步任务的实测速度推算：每秒 %1 条文档。</translation>
    </message>
    <message>
        <source>Modelled at the pipeline&apos;s capacity, %1 documents/s.</source>
        <translation>按链路的写入能力推算：每秒 %1 条文档。</translation>
    </message>
    <message>
        <source>Modelled at the limits, since the sync&apos;s own speed shows only while it has a backlog. If you know it, set capacity_tps.</source>
        <translation>按上限推算，因为同步任务自身的速度只在有积压时才能看出。如果您知道该速度，请设置 capacity_tps。</translation>
    </message>
    <message>
        <source>Present load: %1 documents/s.</source>
        <translation>当前负载：每秒 %1 条文档。</translation>
    </message>
    <message>
        <source>The present load is not known, and is left out.</source>
        <translation>当前负载未知，未计入。</translation>
    </message>
    <message>
        <source>Present backlog: %1.</source>
        <translation>当前积压：%1。</translation>
    </message>
    <message>
        <source>The present backlog is not known, and is left out.</source>
        <translation>当前积压未知，未计入。</translation>
    </message>
    <message>
        <source>Heaviest keys, with their documents: %1.</source>
        <translation>最重的键及其文档数：%1。</translation>
    </message>
    <message>
        <source>--unmask shows their values.</source>
        <translation>--unmask 可显示其值。</translation>
    </message>
    <message>
        <source>No pace helps %1: its %2 documents alone put search %3 behind.</source>
        <translation>限速对 %1 无效：仅它的 %2 条文档就会使搜索端滞后 %3。</translation>
    </message>
    <message>
        <source>Lighter keys may be too large as well.</source>
        <translation>更轻的键也可能过大。</translation>
    </message>
    <message>
        <source>%1 is refused. %2</source>
        <translation>不接受 %1。%2</translation>
    </message>
    <message>
        <source>Only an UPDATE or a DELETE can be planned.</source>
        <translation>只能评估 UPDATE 或 DELETE。</translation>
    </message>
    <message>
        <source>An executable comment</source>
        <translation>可执行注释</translation>
    </message>
    <message>
        <source>What it does depends on the server. Write it as plain SQL.</source>
        <translation>其作用取决于服务器，请写成普通 SQL。</translation>
    </message>
    <message>
        <source>The SQL holds a zero byte. In a string, write it as \0.</source>
        <translation>SQL 中含有零字节。在字符串中请写作 \0。</translation>
    </message>
    <message>
        <source>A second statement</source>
        <translation>第二条语句</translation>
    </message>
    <message>
        <source>Plan one at a time.</source>
        <translation>请每次评估一条。</translation>
    </message>
    <message>
        <source>The character %1</source>
        <translation>字符 %1</translation>
    </message>
    <message>
        <source>It is not SQL.</source>
        <translation>它不是 SQL。</translation>
    </message>
    <message>
        <source>Its value belongs to another session. Write the value.</source>
        <translation>它的值属于另一个会话，请直接写出该值。</translation>
    </message>
    <message>
        <source>A locking clause</source>
        <translation>加锁子句</translation>
    </message>
    <message>
        <source>JoinWatch takes no locks. Leave it out.</source>
        <translation>JoinWatch 不加锁，请去掉它。</translation>
    </message>
    <message>
        <source>It writes, and JoinWatch only reads.</source>
        <translation>它会写入，而 JoinWatch 只读。</translation>
    </message>
    <message>
        <source>It may never end.</source>
        <translation>它可能永不结束。</translation>
    </message>
    <message>
        <source>Pricing would run it, and it is not known to be free of side effects.</source>
        <translation>评估时会执行它，而无法确定它没有副作用。</translation>
    </message>
    <message>
        <source>Only running it shows which rows it skips.</source>
        <translation>只有实际执行才能知道它会跳过哪些行。</translation>
    </message>
    <message>
        <source>A DELETE with a join must name the table that loses rows: DELETE t FROM ...</source>
        <translation>带连接的 DELETE 必须指明要删除行的表：DELETE t FROM ...</translation>
    </message>
    <message>
        <source>ORDER BY and LIMIT are refused in a statement with a join, as MySQL refuses them.</source>
        <translation>与 MySQL 一样，带连接的语句不接受 ORDER BY 和 LIMIT。</translation>
    </message>
    <message>
        <source>LIMIT takes one whole number.</source>
        <translation>LIMIT 只接受一个整数。</translation>
    </message>
    <message>
        <source>The server&apos;s sql_mode is ORACLE, whose grammar JoinWatch does not read.</source>
        <translation>服务器的 sql_mode 为 ORACLE，JoinWatch 不支持该语法。</translation>
    </message>
    <message>
        <source>A double quote</source>
        <translation>双引号</translation>
    </message>
    <message>
        <source>The server&apos;s sql_mode has ANSI_QUOTES. Put names in backticks, and strings in single quotes.</source>
        <translation>服务器的 sql_mode 含 ANSI_QUOTES。请用反引号括起名称，用单引号括起字符串。</translation>
    </message>
    <message>
        <source>A backslash in a string</source>
        <translation>字符串中的反斜杠</translation>
    </message>
    <message>
        <source>The server&apos;s sql_mode has NO_BACKSLASH_ESCAPES. Write it as CHAR(92).</source>
        <translation>服务器的 sql_mode 含 NO_BACKSLASH_ESCAPES，请写作 CHAR(92)。</translation>
    </message>
    <message>
        <source>Incidents</source>
        <translation>故障</translation>
    </message>
    <message>
        <source>A comment is not closed.</source>
        <translation>注释没有闭合。</translation>
    </message>
    <message>
        <source>Line %1: %2</source>
        <translation>第 %1 行：%2</translation>
    </message>
    <message>
        <source>The SQL is longer than %L1 characters.</source>
        <translation>SQL 超过 %L1 个字符。</translation>
    </message>
    <message>
        <source>the end of the statement</source>
        <translation>语句结尾</translation>
    </message>
    <message>
        <source>The SQL ends where %1 was expected.</source>
        <translation>SQL 在应为 %1 的位置结束了。</translation>
    </message>
    <message>
        <source>Expected %1 at character %2.</source>
        <translation>第 %2 个字符处应为 %1。</translation>
    </message>
    <message>
        <source>Expected %1, but found %2.</source>
        <translation>应为 %1，实际为 %2。</translation>
    </message>
    <message>
        <source>a name</source>
        <translation>名称</translation>
    </message>
    <message>
        <source>a column or a value</source>
        <translation>列或值</translation>
    </message>
    <message>
        <source>missing</source>
        <translation>缺失</translation>
    </message>
    <message>
        <source>extra</source>
        <translation>多余</translation>
    </message>
    <message>
        <source>stale</source>
        <translation>过期</translation>
    </message>
    <message>
        <source>Checked in %1: %2 of %3 rows, chosen at random.</source>
        <translation>用时 %1：从 %3 行中随机检查了 %2 行。</translation>
    </message>
    <message>
        <source>Checked in %1: %2.</source>
        <translation>用时 %1：已检查 %2 条。</translation>
    </message>
    <message>
        <source>Checked in %1: %2 of about %3.</source>
        <translation>用时 %1：约 %3 条中已检查 %2 条。</translation>
    </message>
    <message>
        <source>With 95% confidence, between %1 and %2 of all documents are missing or stale.</source>
        <translation>在 95% 置信度下，全部文档中有 %1 至 %2 缺失或过期。</translation>
    </message>
    <message>
        <source>The losses cluster in one table: %1.</source>
        <translation>丢失集中在一张表：%1。</translation>
    </message>
    <message>
        <source>The losses cluster in one stretch of time: %1.</source>
        <translation>丢失集中在一个时段：%1。</translation>
    </message>
    <message>
        <source>Different, but not checked again: %1. They may be merely late.</source>
        <translation>不一致但未复查：%1。它们可能只是延迟。</translation>
    </message>
    <message>
        <source>Late, since their rows keep changing: %1. The sync is following them.</source>
        <translation>因行持续变更而延迟：%1。同步任务正在跟进。</translation>
    </message>
    <message>
        <source>Learning the fields, and choosing the documents…</source>
        <translation>正在学习字段并选取文档…</translation>
    </message>
    <message>
        <source>Compared %1 of about %2…</source>
        <translation>约 %2 条中已比对 %1 条…</translation>
    </message>
    <message>
        <source>Wrong so far: %1. Waiting to see whether the sync still delivers %2 more…</source>
        <translation>目前有误：%1。正在观察同步任务是否还会写入另外 %2 条…</translation>
    </message>
    <message>
        <source>%1 missing, %2 extra, %3 stale</source>
        <translation>缺失 %1，多余 %2，过期 %3</translation>
    </message>
    <message>
        <source>Cut short, with %1 so far.</source>
        <translation>已中断，目前为止：%1。</translation>
    </message>
    <message>
        <source>1 document is wrong: %1.</source>
        <translation>1 条文档有误：%1。</translation>
    </message>
    <message>
        <source>%1 documents are wrong: %2.</source>
        <translation>%1 条文档有误：%2。</translation>
    </message>
    <message>
        <source>No wrong document was found.</source>
        <translation>未发现有误的文档。</translation>
    </message>
    <message>
        <source>Cannot tell: no wrong document was found, but not all could be judged.</source>
        <translation>无法判断：未发现有误的文档，但有些文档无法判断。</translation>
    </message>
    <message>
        <source>By table: %1.</source>
        <translation>按表：%1。</translation>
    </message>
    <message>
        <source>By field: %1.</source>
        <translation>按字段：%1。</translation>
    </message>
    <message>
        <source>Compared: %1.</source>
        <translation>已比对：%1。</translation>
    </message>
    <message>
        <source>Compared loosely, since the sync rewrites them: %1.</source>
        <translation>因同步任务会改写而宽松比对：%1。</translation>
    </message>
    <message>
        <source>Columns that no field holds: %1.</source>
        <translation>没有字段对应的列：%1。</translation>
    </message>
    <message>
        <source>Wrong documents</source>
        <translation>有误的文档</translation>
    </message>
    <message>
        <source>Id</source>
        <translation>ID</translation>
    </message>
    <message>
        <source>Fault</source>
        <translation>问题</translation>
    </message>
    <message>
        <source>Fields</source>
        <translation>字段</translation>
    </message>
    <message>
        <source>The last change in the binlog that the document should show.</source>
        <translation>binlog 中该文档本应体现的最后一次变更。</translation>
    </message>
    <message>
        <source>Wrong documents are listed here.</source>
        <translation>有误的文档会列在这里。</translation>
    </message>
    <message>
        <source>Lost changes: %1. The largest, with their documents (%2):</source>
        <translation>丢失的变更：%1。其中最大的几个及其文档数（%2）：</translation>
    </message>
    <message>
        <source>The first wrong documents. --ids FILE lists them all.</source>
        <translation>前几条有误的文档。--ids FILE 可列出全部。</translation>
    </message>
    <message>
        <source>One transaction on %1: %2 documents</source>
        <translation>%1 上的一个事务：%2 条文档</translation>
    </message>
    <message>
        <source>Key %2 of %1</source>
        <translation>%1 的键 %2</translation>
    </message>
    <message>
        <source>after %1</source>
        <translation>%1 之后</translation>
    </message>
    <message>
        <source>No transaction in this range caused %1 documents or more.</source>
        <translation>此范围内没有产生 %1 条或更多文档写入的事务。</translation>
    </message>
    <message>
        <source>Began</source>
        <translation>开始</translation>
    </message>
    <message>
        <source>When the first change was made that came late.</source>
        <translation>第一条延迟到达的变更发生的时间。</translation>
    </message>
    <message>
        <source>Ended</source>
        <translation>结束</translation>
    </message>
    <message>
        <source>Worst delay</source>
        <translation>最长延迟</translation>
    </message>
    <message>
        <source>Diagnosis</source>
        <translation>诊断</translation>
    </message>
    <message>
        <source>Cause</source>
        <translation>原因</translation>
    </message>
    <message>
        <source>Search was not seen to be stale in this range.</source>
        <translation>此范围内未发现搜索端滞后。</translation>
    </message>
    <message>
        <source>Sync speed</source>
        <translation>同步速度</translation>
    </message>
    <message>
        <source>Documents written each second, against the steady load that is asked. Only a sync with a backlog shows how fast it can be.</source>
        <translation>每秒写入的文档数，对比应写入的稳定负载。只有在有积压时才能看出同步任务最快有多快。</translation>
    </message>
    <message>
        <source>/ %1 asked</source>
        <translation>/ 应写入 %1</translation>
    </message>
    <message>
        <source>Gaining</source>
        <translation>追赶中</translation>
    </message>
    <message>
        <source>Outrun</source>
        <translation>跟不上</translation>
    </message>
    <message>
        <source>can do %1/s</source>
        <translation>可达 %1/秒</translation>
    </message>
    <message>
        <source>documents/s</source>
        <translation>条文档/秒</translation>
    </message>
    <message>
        <source>Within</source>
        <translation>未超</translation>
    </message>
    <message>
        <source>The name of a report must end in .md or .pdf, and %1 does not.</source>
        <translation>报告的文件名必须以 .md 或 .pdf 结尾，而 %1 不是。</translation>
    </message>
    <message>
        <source>T&amp;ools</source>
        <translation>工具(&amp;O)</translation>
    </message>
    <message>
        <source>&amp;Find the wrong documents…</source>
        <translation>查找有误的文档(&amp;F)…</translation>
    </message>
    <message>
        <source>&amp;Plan an UPDATE or DELETE…</source>
        <translation>评估 UPDATE 或 DELETE(&amp;P)…</translation>
    </message>
    <message>
        <source>Save a post-mortem &amp;report…</source>
        <translation>保存复盘报告(&amp;R)…</translation>
    </message>
    <message>
        <source>Find the wrong documents…</source>
        <translation>查找有误的文档…</translation>
    </message>
    <message>
        <source>%1 is larger than %2 MB.</source>
        <translation>%1 大于 %2 MB。</translation>
    </message>
    <message>
        <source>N may count a document more than once, because the primary table has no key.</source>
        <translation>N 可能重复计算同一文档，因为主表没有键。</translation>
    </message>
    <message>
        <source>Fine as it is. Search is behind already, and no pace would improve on this.</source>
        <translation>可以直接执行。搜索端已经滞后，限速也不会更好。</translation>
    </message>
    <message>
        <source>As it is, no new change would wait more than %1.</source>
        <translation>直接执行时，任何新变更的等待都不超过 %1。</translation>
    </message>
    <message>
        <source>Paced, it takes about %1 (chunks: %2), and no new change waits more than %3.</source>
        <translation>限速执行约需 %1（批数：%2），任何新变更的等待都不超过 %3。</translation>
    </message>
    <message>
        <source>the key of %1</source>
        <translation>%1 的键</translation>
    </message>
    <message>
        <source>lost</source>
        <translation>丢失</translation>
    </message>
    <message>
        <source>Some of its changes never reach search.</source>
        <translation>它的部分变更始终未到达搜索端。</translation>
    </message>
    <message>
        <source>Its changes reach search after %1.</source>
        <translation>它的变更在 %1 后到达搜索端。</translation>
    </message>
    <message>
        <source>Many to many.</source>
        <translation>多对多。</translation>
    </message>
    <message>
        <source>One to many.</source>
        <translation>一对多。</translation>
    </message>
    <message>
        <source>Many to one.</source>
        <translation>多对一。</translation>
    </message>
    <message>
        <source>One to one.</source>
        <translation>一对一。</translation>
    </message>
    <message>
        <source>Documents for each of its rows: %1 (%2).</source>
        <translation>其每一行对应的文档数：%1（%2）。</translation>
    </message>
    <message>
        <source>Its rows in each document: %1.</source>
        <translation>每条文档中它的行数：%1。</translation>
    </message>
    <message>
        <source>The ratio is above the fan-out limit of %1.</source>
        <translation>行数比超过扇出上限 %1。</translation>
    </message>
    <message>
        <source>max %1</source>
        <translation>最大 %1</translation>
    </message>
    <message>
        <source>It is an inner join.</source>
        <translation>这是内连接。</translation>
    </message>
    <message>
        <source>The statement changes %1, which is not one of its tables.</source>
        <translation>该语句变更了 %1，但它不在语句的表中。</translation>
    </message>
    <message>
        <source>No table of the statement has a column &quot;%1&quot;.</source>
        <translation>语句中没有哪张表有“%1”列。</translation>
    </message>
    <message>
        <source>Several tables of the statement have a column &quot;%1&quot;. Say which.</source>
        <translation>语句中有多张表含“%1”列，请指明是哪一张。</translation>
    </message>
    <message>
        <source>A brace is not closed.</source>
        <translation>花括号没有闭合。</translation>
    </message>
    <message>
        <source>Cannot write %1: it could not be kept from other users.</source>
        <translation>无法写入 %1：无法阻止其他用户读取它。</translation>
    </message>
    <message>
        <source>Authors</source>
        <translation>操作者</translation>
    </message>
    <message>
        <source>Without PROCESS, large transactions show only once they have committed, and a job that then disconnects is not named.</source>
        <translation>没有 PROCESS 权限时，大事务要到提交后才会显示，随即断开连接的任务也无法确定操作者。</translation>
    </message>
    <message>
        <source>Without PROCESS, large transactions show only once they have committed, and their account and host are not named.</source>
        <translation>没有 PROCESS 权限时，大事务要到提交后才会显示，也无法确定其账号和主机。</translation>
    </message>
    <message>
        <source>Without two tables of performance_schema, the program behind a large transaction is not named.</source>
        <translation>无权读取 performance_schema 的两张表时，无法确定大事务来自哪个程序。</translation>
    </message>
    <message>
        <source>The account, host and program of a large transaction can be looked up.</source>
        <translation>可以查到大事务的账号、主机和程序。</translation>
    </message>
    <message>
        <source>The account and host of a large transaction can be looked up. Its program would need performance_schema, which is off.</source>
        <translation>可以查到大事务的账号和主机。查程序需要 performance_schema，但它未开启。</translation>
    </message>
    <message>
        <source>%1 is off, so the statements of large transactions are not shown. Logging them is optional, and makes the binlog larger.</source>
        <translation>%1 未开启，因此不显示大事务的语句。是否记录语句可自行选择，记录后 binlog 会变大。</translation>
    </message>
    <message>
        <source>The option file %1 cannot be understood at line: %2.</source>
        <translation>无法理解选项文件 %1 的这一行：%2。</translation>
    </message>
    <message>
        <source>On Windows, JoinWatch connects by TCP only. Give a host and port in place of the socket.</source>
        <translation>在 Windows 上，JoinWatch 只能通过 TCP 连接。请用主机和端口代替套接字。</translation>
    </message>
    <message>
        <source>Without the binlog nothing shows how far the sync has come, so no difference is called wrong.</source>
        <translation>没有 binlog 就无从得知同步的进度，因此不会把任何差异判定为错误。</translation>
    </message>
    <message>
        <source>The ids would overwrite %1. Choose another file.</source>
        <translation>写入 ID 会覆盖 %1。请另选一个文件。</translation>
    </message>
    <message>
        <source>List those that may be merely late there.</source>
        <translation>把可能只是延迟的文档列在该文件中。</translation>
    </message>
    <message>
        <source>not measured</source>
        <translation>未测量</translation>
    </message>
    <message>
        <source>Clears in %1</source>
        <translation>%1后消化完</translation>
    </message>
    <message>
        <source>Dismiss</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Read further back</source>
        <translation>继续回溯</translation>
    </message>
    <message>
        <source>Enter password…</source>
        <translation>输入密码…</translation>
    </message>
    <message>
        <source>Check the set-up…</source>
        <translation>检查配置…</translation>
    </message>
    <message>
        <source>Connect without TLS</source>
        <translation>不使用 TLS 连接</translation>
    </message>
    <message>
        <source>Check the set-up. JoinWatch keeps trying, and recovers by itself.</source>
        <translation>请检查配置。JoinWatch 会持续重试，并自行恢复。</translation>
    </message>
    <message>
        <source>Enter the password for MySQL.</source>
        <translation>请输入 MySQL 的密码。</translation>
    </message>
    <message>
        <source>Enter the password for search.</source>
        <translation>请输入搜索端的密码。</translation>
    </message>
    <message>
        <source>peak %1/s</source>
        <translation>峰值 %1/秒</translation>
    </message>
    <message>
        <source>Open its dashboard to enter the password.</source>
        <translation>请打开它的仪表盘输入密码。</translation>
    </message>
    <message>
        <source>Not watched: its file cannot be used. Mend it, then open it again.</source>
        <translation>未监视：它的文件无法使用。请修正后重新打开。</translation>
    </message>
    <message>
        <source>Connecting</source>
        <translation>正在连接</translation>
    </message>
    <message>
        <source>Needs a password</source>
        <translation>需要密码</translation>
    </message>
    <message>
        <source>Broken</source>
        <translation>无法使用</translation>
    </message>
    <message>
        <source>%1 critical</source>
        <translation>%1 个严重</translation>
    </message>
    <message>
        <source>%1 unknown</source>
        <translation>%1 个未知</translation>
    </message>
    <message>
        <source>%1 warning</source>
        <translation>%1 个警告</translation>
    </message>
    <message>
        <source>%1 OK</source>
        <translation>%1 个正常</translation>
    </message>
    <message>
        <source>charts of the last %1, each to its own scale</source>
        <translation>图表为最近 %1，各自使用独立刻度</translation>
    </message>
    <message>
        <source>All pipelines</source>
        <translation>全部链路</translation>
    </message>
    <message>
        <source>As on the pipeline&apos;s dashboard.</source>
        <translation>与该链路的仪表盘一致。</translation>
    </message>
    <message>
        <source>Pipeline</source>
        <translation>链路</translation>
    </message>
    <message>
        <source>Verdict</source>
        <translation>结论</translation>
    </message>
    <message>
        <source>What is wrong, and below it why and what to do.</source>
        <translation>出了什么问题；下方是原因和应对办法。</translation>
    </message>
    <message>
        <source>Documents that were asked for and are not written yet.</source>
        <translation>应写入但尚未写入的文档。</translation>
    </message>
    <message>
        <source>Delay</source>
        <translation>延迟</translation>
    </message>
    <message>
        <source>How far search is behind MySQL, on the worse side.</source>
        <translation>搜索端落后 MySQL 多久，取较差的一侧。</translation>
    </message>
    <message>
        <source>Delay, %1</source>
        <translation>延迟，%1</translation>
    </message>
    <message>
        <source>The longest delay at each moment.</source>
        <translation>每一时刻的最大延迟。</translation>
    </message>
    <message>
        <source>Demand, %1</source>
        <translation>应写入，%1</translation>
    </message>
    <message>
        <source>Documents asked for each second: primary changes plus triggered writes.</source>
        <translation>每秒应写入的文档数：主表变更加上触发更新。</translation>
    </message>
    <message>
        <source>not logged: needs %1</source>
        <translation>未记录：需要 %1</translation>
    </message>
    <message>
        <source>The server logs statements with %1 = ON. “joinwatch doctor” says how to set it.</source>
        <translation>设置 %1 = ON 后服务器才会记录语句。“joinwatch doctor”会给出设置方法。</translation>
    </message>
    <message>
        <source>connection %1</source>
        <translation>连接 %1</translation>
    </message>
    <message>
        <source>Its connection had ended, was on another server, or is hidden from this account. “joinwatch doctor” says whether a grant is missing.</source>
        <translation>它的连接已结束、位于另一台服务器，或对此账号不可见。“joinwatch doctor”会指出是否缺少权限。</translation>
    </message>
    <message>
        <source>With the columns that it updated.</source>
        <translation>并列出它更新的列。</translation>
    </message>
    <message>
        <source>Author</source>
        <translation>操作者</translation>
    </message>
    <message>
        <source>The account, client host and program of its connection.</source>
        <translation>其连接的账号、客户端主机和程序。</translation>
    </message>
    <message>
        <source>Pace it. If the sync does %1 documents a second, search would fall %2 behind. Its real speed is not known.</source>
        <translation>请限速执行。如果同步每秒写入 %1 条文档，搜索端将落后 %2。同步的实际速度未知。</translation>
    </message>
    <message>
        <source>Cannot tell. It is fine if the sync does %1 documents a second, but its speed is not known.</source>
        <translation>无法判断。如果同步每秒能写入 %1 条文档就没有问题，但它的速度未知。</translation>
    </message>
    <message>
        <source>A slower sync would fall behind all the same.</source>
        <translation>同步更慢时仍会落后。</translation>
    </message>
    <message>
        <source>Late or lost, undecided: %1. The sync was not seen to pass their changes.</source>
        <translation>延迟还是丢失尚无法判定：%1。未观察到同步越过这些文档的变更。</translation>
    </message>
    <message>
        <source>The oldest is %1.</source>
        <translation>最早的是 %1。</translation>
    </message>
    <message>
        <source>See that the sync runs, and verify again once some later changes have reached search.</source>
        <translation>请确认同步在运行，等之后的一些变更到达搜索端后再校验一次。</translation>
    </message>
    <message>
        <source>Paused while MySQL is busy. Compared so far: %1.</source>
        <translation>MySQL 繁忙，已暂停。目前已比较：%1。</translation>
    </message>
    <message>
        <source>Cannot tell: 1 document differs, but may be merely late.</source>
        <translation>无法判断：1 条文档不一致，但可能只是延迟。</translation>
    </message>
    <message>
        <source>Cannot tell: %1 documents differ, but may be merely late.</source>
        <translation>无法判断：%1 条文档不一致，但可能只是延迟。</translation>
    </message>
    <message>
        <source>Change that it lacks</source>
        <translation>它缺少的变更</translation>
    </message>
    <message>
        <source>undecided (%1)</source>
        <translation>未判定（%1）</translation>
    </message>
    <message>
        <source>The first undecided documents. --undecided-ids FILE lists them all.</source>
        <translation>最前面的未判定文档。--undecided-ids FILE 可列出全部。</translation>
    </message>
    <message>
        <source>About %1 documents are queued.</source>
        <translation>积压约 %1 条文档。</translation>
    </message>
    <message>
        <source>It came from %1.</source>
        <translation>它来自 %1。</translation>
    </message>
    <message>
        <source>It updated %1.</source>
        <translation>它更新了 %1。</translation>
    </message>
    <message>
        <source>The sync does %1 documents a second, and %2 are asked on average.</source>
        <translation>同步每秒处理 %1 条文档，平均每秒应写入 %2 个。</translation>
    </message>
    <message>
        <source>Start &amp;page</source>
        <translation>起始页(&amp;P)</translation>
    </message>
    <message>
        <source>Stop &amp;watching this pipeline</source>
        <translation>停止监视此链路(&amp;W)</translation>
    </message>
    <message>
        <source>Save the rows as C&amp;SV…</source>
        <translation>将各行保存为 CSV(&amp;S)…</translation>
    </message>
    <message>
        <source>&amp;All pipelines</source>
        <translation>全部链路(&amp;A)</translation>
    </message>
    <message>
        <source>‹ All</source>
        <translation>‹ 全部</translation>
    </message>
    <message>
        <source>JoinWatch for Windows does not write SVG. Use .png or .pdf.</source>
        <translation>Windows 版 JoinWatch 不能写出 SVG。请使用 .png 或 .pdf。</translation>
    </message>
    <message>
        <source>%1 and %2 are both named “%3”, so their metrics and alerts could not be told apart. Give one of them another name.</source>
        <translation>%1 和 %2 的名称都是“%3”，它们的指标和告警将无法区分。请给其中一个改名。</translation>
    </message>
    <message>
        <source>%1 is not recorded: %2</source>
        <translation>未录制 %1：%2</translation>
    </message>
    <message>
        <source>%1 and %2 would both be recorded to %3. Rename one of them.</source>
        <translation>%1 和 %2 都会录制到 %3。请给其中一个改名。</translation>
    </message>
    <message>
        <source>With several pipelines, --output names a folder, not the file %1.</source>
        <translation>有多条链路时，--output 应是文件夹，而不是文件 %1。</translation>
    </message>
    <message>
        <source>The folder %1 cannot be created.</source>
        <translation>无法创建文件夹 %1。</translation>
    </message>
    <message>
        <source>The recording to create or add to. With several
pipelines a folder, which gets one for each.</source>
        <translation>要创建或追加的录制文件。有多条链路时
为文件夹，每条链路一个文件。</translation>
    </message>
    <message>
        <source>Show keys, accounts and SQL literals.</source>
        <translation>显示键值、账号和 SQL 字面量。</translation>
    </message>
    <message>
        <source>Of several, the worst counts: critical, then unknown, then warning.</source>
        <translation>有多个时以最差的为准：依次为严重、未知、警告。</translation>
    </message>
    <message>
        <source>--format csv takes one source, since its columns are that pipeline&apos;s tables.</source>
        <translation>--format csv 只接受一个来源，因为它的列就是该链路的表。</translation>
    </message>
    <message>
        <source>Checked in %1: %2 of the %3 documents that changed in the %4 before it began.</source>
        <translation>用时 %1：开始前 %4内有变更的 %3 条文档中，已检查 %2 条。</translation>
    </message>
    <message>
        <source>&amp;Mask keys, accounts and SQL literals</source>
        <translation>对键值、账号和 SQL 字面量脱敏(&amp;M)</translation>
    </message>
    <message>
        <source>verify exits 0 when all is the same, 2 for differences and 3 when cut short or undecided.</source>
        <translation>verify 在全部一致时退出码为 0，有差异时为 2，中断或无法判定时为 3。</translation>
    </message>
    <message>
        <source>plan exits 0 when the statement is fine as it is, 1 when it should be paced or wait, and 3 when it cannot tell.</source>
        <translation>plan 在语句可直接执行时退出码为 0，需要限速或等待时为 1，无法判断时为 3。</translation>
    </message>
    <message>
        <source>No limit can be worked out: the sync has not been seen at full speed. If you know that speed, set capacity_tps.</source>
        <translation>无法算出上限：尚未观察到同步任务全速运行。如果知道该速度，请设置 capacity_tps。</translation>
    </message>
    <message>
        <source>The name of the index or the document&apos;s id holds a tab or another control character.</source>
        <translation>索引名称或文档 ID 中含有制表符或其他控制字符。</translation>
    </message>
</context>
<context>
    <name>joinwatch::TicketDialog</name>
    <message>
        <source>&amp;Mask key values</source>
        <translation>键值脱敏(&amp;M)</translation>
    </message>
    <message>
        <source>Replace with the new draft</source>
        <translation>替换为新草稿</translation>
    </message>
    <message>
        <source>&amp;Copy ticket</source>
        <translation>复制工单(&amp;C)</translation>
    </message>
    <message>
        <source>Draft a ticket</source>
        <translation>起草工单</translation>
    </message>
    <message>
        <source>Figures of %1</source>
        <translation>数据范围：%1</translation>
    </message>
    <message>
        <source>Plain text</source>
        <translation>纯文本</translation>
    </message>
    <message>
        <source>Markdown</source>
        <translation>Markdown</translation>
    </message>
    <message>
        <source>Ticket text</source>
        <translation>工单正文</translation>
    </message>
    <message>
        <source>Your edits are kept, so the text lacks the latest figures and choices.</source>
        <translation>已保留您的修改，因此正文不含最新的数据和选项。</translation>
    </message>
    <message>
        <source>&amp;Refresh figures</source>
        <translation>刷新数据(&amp;R)</translation>
    </message>
    <message>
        <source>&amp;Save with picture and CSV…</source>
        <translation>连同图片和 CSV 保存(&amp;S)…</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Copied</source>
        <translation>已复制</translation>
    </message>
</context>
<context>
    <name>joinwatch::TimeChart</name>
    <message>
        <source>no data</source>
        <translation>无数据</translation>
    </message>
    <message>
        <source>limit %1</source>
        <translation>上限 %1</translation>
    </message>
    <message>
        <source>%1, peak of %2</source>
        <translation>%1，%2内的峰值</translation>
    </message>
    <message>
        <source>opened</source>
        <translation>打开时刻</translation>
    </message>
</context>
<context>
    <name>joinwatch::TimeControls</name>
    <message>
        <source>Replay</source>
        <translation>回放</translation>
    </message>
    <message>
        <source>Moment of the recording</source>
        <translation>录制中的时刻</translation>
    </message>
    <message>
        <source>Shows the screen as it was at any moment.</source>
        <translation>显示任一时刻的画面。</translation>
    </message>
    <message>
        <source>&amp;Pause</source>
        <translation>暂停(&amp;P)</translation>
    </message>
    <message>
        <source>Back to li&amp;ve</source>
        <translation>回到实时(&amp;V)</translation>
    </message>
    <message>
        <source>Pause</source>
        <translation>暂停</translation>
    </message>
    <message>
        <source>Back to live</source>
        <translation>回到实时</translation>
    </message>
</context>
<context>
    <name>joinwatch::VerdictBanner</name>
    <message>
        <source>at %1</source>
        <translation>%1 时</translation>
    </message>
    <message>
        <source>Status: %1</source>
        <translation>状态：%1</translation>
    </message>
    <message>
        <source>At %1:</source>
        <translation>%1 时：</translation>
    </message>
</context>
<context>
    <name>joinwatch::VerifyDialog</name>
    <message>
        <source>Minutes of changes</source>
        <translation>变更的分钟数</translation>
    </message>
    <message>
        <source>Size of the sample</source>
        <translation>样本大小</translation>
    </message>
    <message>
        <source>&amp;Full speed</source>
        <translation>全速(&amp;F)</translation>
    </message>
    <message>
        <source>Save the &amp;ids…</source>
        <translation>保存 ID(&amp;I)…</translation>
    </message>
    <message>
        <source>Find the wrong documents of %1</source>
        <translation>查找 %1 中有误的文档</translation>
    </message>
    <message>
        <source>Compare the index with MySQL</source>
        <translation>比对索引与 MySQL</translation>
    </message>
    <message>
        <source>Everything</source>
        <translation>全部</translation>
    </message>
    <message>
        <source>Changed in the last</source>
        <translation>最近变更过的</translation>
    </message>
    <message>
        <source>A sample of</source>
        <translation>随机抽样</translation>
    </message>
    <message>
        <source> min</source>
        <translation> 分钟</translation>
    </message>
    <message>
        <source>Do not pause to spare the servers.</source>
        <translation>不为减轻服务器负担而暂停。</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>&amp;Cancel</source>
        <translation>取消(&amp;C)</translation>
    </message>
    <message>
        <source>&amp;Start</source>
        <translation>开始(&amp;S)</translation>
    </message>
    <message>
        <source>The first %1 are shown. The file of ids has them all.</source>
        <translation>仅显示前 %1 条，ID 文件中包含全部。</translation>
    </message>
    <message>
        <source>Nothing was compared.</source>
        <translation>未比对任何文档。</translation>
    </message>
    <message>
        <source>Save the ids</source>
        <translation>保存 ID</translation>
    </message>
    <message>
        <source>Save the &amp;undecided ids…</source>
        <translation>保存未判定的 ID(&amp;U)…</translation>
    </message>
    <message>
        <source>JoinWatch only reads, and pauses to spare both servers. A document that differs is checked again once the sync has passed its change, so one that is merely late is never called wrong.</source>
        <translation>JoinWatch 只读取数据，并会适时暂停以减轻两台服务器的负担。不一致的文档会在同步越过其变更后再检查一次，因此只是延迟的文档绝不会被判为错误。</translation>
    </message>
</context>
<context>
    <name>joinwatch::WhatIfChart</name>
    <message>
        <source>Worst delay against the triggered limit</source>
        <translation>最大延迟与触发更新上限的关系</translation>
    </message>
    <message>
        <source>Worst delay (modelled)</source>
        <translation>最大延迟（模型推算）</translation>
    </message>
    <message>
        <source>There is no data to replay.</source>
        <translation>没有可回放的数据。</translation>
    </message>
    <message>
        <source>primary</source>
        <translation>主表</translation>
    </message>
    <message>
        <source>secondary</source>
        <translation>附表</translation>
    </message>
    <message>
        <source>low capacity</source>
        <translation>低写入能力</translation>
    </message>
    <message>
        <source>now %1</source>
        <translation>当前 %1</translation>
    </message>
    <message>
        <source>ask for %1</source>
        <translation>申请 %1</translation>
    </message>
</context>
<context>
    <name>joinwatch::WindowController</name>
    <message>
        <source>This shows 14 days of the recording. To see earlier ones, open it with --to.</source>
        <translation>这里显示录制文件中的 14 天。要看更早的，请用 --to 打开。</translation>
    </message>
    <message>
        <source>not recording</source>
        <translation>未录制</translation>
    </message>
    <message>
        <source>Not recording, but watching goes on. %1</source>
        <translation>未在录制，但监控仍在继续。%1</translation>
    </message>
    <message>
        <source>recording, kept %1 days</source>
        <translation>录制中，保留 %1 天</translation>
    </message>
    <message>
        <source>Recording again. Nothing was lost.</source>
        <translation>已恢复录制，没有数据丢失。</translation>
    </message>
    <message>
        <source>Saved the incident to %1.</source>
        <translation>故障现场已保存到 %1。</translation>
    </message>
</context>
<context>
    <name>joinwatch::alibaba::Client</name>
    <message>
        <source>There is no host %1. Check the region %2, and this machine&apos;s network.</source>
        <translation>找不到主机 %1。请检查地域 %2 和本机网络。</translation>
    </message>
</context>
<context>
    <name>joinwatch::opensearch::Client</name>
    <message>
        <source>The reply is not OpenSearch&apos;s JSON. Check that the url is that of its REST API.</source>
        <translation>响应不是 OpenSearch 的 JSON。请确认 url 是其 REST API 的地址。</translation>
    </message>
    <message>
        <source>%1 of the %2 shards of %3 failed to answer.</source>
        <translation>%3 的 %2 个分片中有 %1 个未响应。</translation>
    </message>
    <message>
        <source>OpenSearch asks for a login. Set user under [search].</source>
        <translation>OpenSearch 要求登录。请在 [search] 下设置 user。</translation>
    </message>
    <message>
        <source>OpenSearch refused the password of %1.</source>
        <translation>OpenSearch 拒绝了 %1 的密码。</translation>
    </message>
    <message>
        <source>OpenSearch denies access to %1. Grant the permission %2 on it.</source>
        <translation>OpenSearch 拒绝访问 %1。请授予它的 %2 权限。</translation>
    </message>
    <message>
        <source>OpenSearch is rejecting requests as overloaded.</source>
        <translation>OpenSearch 过载，正在拒绝请求。</translation>
    </message>
    <message>
        <source>OpenSearch has no index or alias named %1.</source>
        <translation>OpenSearch 中没有名为 %1 的索引或别名。</translation>
    </message>
    <message>
        <source>The index %1 is closed.</source>
        <translation>索引 %1 已关闭。</translation>
    </message>
    <message>
        <source>The server has no statistics API (HTTP %1), so delivered writes are unknown. Serverless offerings have none; otherwise check the url.</source>
        <translation>服务器没有统计 API（HTTP %1），因此已写入量未知。Serverless 版本不提供此 API；否则请检查 url。</translation>
    </message>
    <message>
        <source>OpenSearch answered %1 with HTTP %2.</source>
        <translation>OpenSearch 对 %1 返回 HTTP %2。</translation>
    </message>
    <message>
        <source>The variable %1, which api_key_env names, is not set.</source>
        <translation>api_key_env 指定的变量 %1 未设置。</translation>
    </message>
    <message>
        <source>Elasticsearch denies access to %1. Grant the privilege %2 on it.</source>
        <translation>Elasticsearch 拒绝访问 %1。请对它授予权限 %2。</translation>
    </message>
    <message>
        <source>Amazon refuses this machine&apos;s clock as too far off. Set the clock.</source>
        <translation>Amazon 认为本机时钟偏差过大而拒绝请求。请校准时钟。</translation>
    </message>
    <message>
        <source>Amazon refused the key in the AWS_* variables as wrong or expired, or aws_region is wrong.</source>
        <translation>Amazon 认为 AWS_* 变量中的密钥错误或已过期，或者 aws_region 有误。</translation>
    </message>
    <message>
        <source>Amazon&apos;s access policy denies access to %1.</source>
        <translation>Amazon 的访问策略拒绝访问 %1。</translation>
    </message>
    <message>
        <source>The server refused the API key in %1.</source>
        <translation>服务器拒绝了 %1 中的 API 密钥。</translation>
    </message>
    <message>
        <source>OpenSearch denies scrolling. Grant the cluster permission indices:data/read/scroll*.</source>
        <translation>OpenSearch 拒绝了 scroll 请求。请授予集群权限 indices:data/read/scroll*。</translation>
    </message>
</context>
</TS>
