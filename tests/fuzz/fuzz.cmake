# The readers, compiled again with coverage. The test is a short seeded run from the sample files.
set(readers cards/card.c core/spelling.c core/text/numbers.c core/text/text_file.c events/columns.c
  events/event_file.c events/fields.c events/lhe_input.c events/particle_rows.c)
list(TRANSFORM readers PREPEND ../)
add_executable(fuzz_readers fuzz/fuzz_readers.c ${readers})
target_compile_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
target_link_options(fuzz_readers PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzz_readers PRIVATE quiver_flags quiver_static)
set_target_properties(fuzz_readers PROPERTIES LINKER_LANGUAGE C)
set(data "${CMAKE_CURRENT_SOURCE_DIR}/data")
add_test(NAME fuzz_readers COMMAND fuzz_readers -seed=1 -runs=10000 -max_len=3000
  "-seed_inputs=${data}/card2.dat,${data}/gg_tt.txt,${data}/events.lhe,${data}/check_sa.txt,${data}/dump.txt")
