# Why each survivor of the default sample survives. Model-labelled, from its diff: no label is proved.
# A survivor that is not listed counts as a miss.

equivalent:
  miss: false
  reason: No call can tell it from the reference.
  mutants:
    - bash_jail.py:_socket_filter:NumberReplacer:30  # no system call has that number
    - bash_shell.py:run:NumberReplacer:1
    - file_tool.py:-:RemoveDecorator:5
    - file_tool.py:page:BinaryOperator_Add_RShift:1  # the reply is cut afterwards anyway
    - file_tool.py:span:ComparisonOperator_NotEq_IsNot:1
    - memory_tool.py:-:RemoveDecorator:1
    - x11.py:spare_key:NumberReplacer:2

wording:
  miss: false
  reason: Only the text of a refusal or the format of a listing changes, and no verdict rests on either.
  mutants:
    - bash_syntax.py:simple_commands:BinaryOperator_Add_RShift:1
    - computer_tool.py:wheel:OrWithAnd:1
    - dispatcher.py:explain:AddNot:1
    - file_tool.py:spell:AddNot:1
    - memory_sqlite.py:listing:BinaryOperator_Add_BitXor:4  # sizes
    - memory_sqlite.py:listing:NumberReplacer:9  # sizes

allowed:
  miss: false
  reason: The docs leave the choice open, and the suite passes both.
  mutants:
    - bash.py:-:NumberReplacer:1  # the longest command
    - computer_tool.py:chord:ComparisonOperator_Gt_GtE:1  # refuses the key "+", which xdotool calls "plus"
    - computer_tool.py:region:NumberReplacer:9  # a zoom is at least two pixels high
    - dispatcher.py:is_halted:AndWithOr:1  # answers the calls after a failure with an error
    - editor.py:undo_edit:RemoveStatement:2  # undoing a create keeps the file, as in Anthropic's quickstart
    - file_tool.py:span:RemoveStatement:2  # a backward view_range shows nothing
    - memory_sqlite.py:__init__:FalseWithTrue:1  # refuses calls from other threads
    - memory_sqlite.py:__init__:NumberReplacer:4  # how long it waits for a lock
    - memory_sqlite.py:listing:BinaryOperator_Sub_Mod:1  # lists dotfiles
    - memory_sqlite.py:move:RemoveStatement:1  # flat keys: a file may have others below it
    - memory_sqlite.py:require_folders_above:RemoveStatement:1  # the same
    - memory_sqlite.py:write:RemoveStatement:1  # the same
    - memory_tool.py:require_apart:RemoveStatement:1  # flat keys may move below themselves; a disk refuses
    - on_disk.py:inherit:RemoveStatement:1  # edits a read-only file, and keeps its mode

unreached:
  miss: false
  reason: As the reference's adapter and plan set the handler up, the change has no effect. With others it might.
  mutants:
    - bash_policy.py:-:NumberReplacer:6  # taskset is not allowed
    - bash_policy.py:launched:NumberReplacer:2  # nor is xargs
    - computer.py:-:NumberReplacer:6  # the plan gives the display's size
    - computer.py:configured:NumberReplacer:3  # the same
    - computer.py:configured:RemoveStatement:1  # the plan enables zoom
    - dispatcher.py:execute:AddNot:1  # adds a field that the memory tool ignores; there is no toolset
    - dispatcher.py:is_halted:AndWithOr:2  # there is no toolset
    - dispatcher.py:is_halted:ComparisonOperator_Eq_Lt:1  # the same
    - file_tool.py:-:NumberReplacer:7  # the plan gives the limit
    - file_tool.py:below_prefix:AddNot:2  # paths are not relative
    - file_tool.py:below_prefix:RemoveStatement:1  # the same
    - on_disk.py:inherit:RemoveStatement:2  # only root can give a file away

adapter:
  miss: false
  reason: The handler is the same. Its adapter serves one version fewer, or does not hand over its tools[] entry.
  mutants:
    - dispatcher.py:adapt:RemoveStatement:1
    - editor.py:-:RemoveDecorator:3
    - editor.py:-:RemoveDecorator:4
    - memory.py:adapt:RemoveStatement:3
    - memory_sqlite.py:adapt:RemoveStatement:2

untidy:
  miss: false
  reason: It leaves something behind that no contract speaks of.
  mutants:
    - bash_shell.py:close:RemoveStatement:3  # a dead process, until Python reaps it
    - on_disk.py:open:RemoveStatement:2  # a descriptor
    - x11.py:close:RemoveStatement:1  # a spare key that is still mapped

open:
  miss: true
  reason: It breaks a contract, and no case shows it.
  mutants:
    - memory_sqlite.py:transaction:RemoveStatement:1  # two handlers of one user, editing at once, can lose an edit
    - on_disk.py:status:FalseWithTrue:1  # a listing gives the size of a link's target outside the root
