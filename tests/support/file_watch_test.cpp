#include <gmock/gmock.h>

#include "support/files.hpp"
#include "support/process.hpp"

namespace perfcheck {
namespace {

class watched_script : public testing::Test {
 protected:
  process_result run(const std::string& script) {
    return run_process({.arguments = {"sh", "-c", script}, .directory = folder, .watch = &watch});
  }

  std::set<std::string> inputs() const {
    std::set<std::string> names;
    for (const std::filesystem::path& file : watch.uses().inputs()) {
      if (file.native().starts_with(folder.native())) names.insert(file.lexically_relative(folder));
    }
    return names;
  }

  temporary_folder scratch;
  std::filesystem::path folder = canonical(scratch.path());
  file_watch watch;
};

TEST_F(watched_script, reads_through_links_and_children_less_what_it_wrote) {
  for (const char* name : {"a", "b/c", "unread", "m.py", "__pycache__/m.cpython-312.pyc"})
    write_file(folder / name, "text");
  create_symlink(folder / "b/c", folder / "link");
  const process_result ended =
      run("cat a absent; (cd b && cat ../link) | cat >./own; mkdir new; echo >new/d; mv new moved; "
          "cat own moved/d __pycache__/*; exit 7");
  EXPECT_EQ(ended.code, 7);
  EXPECT_TRUE(watch.uses().is_known);
  EXPECT_THAT(inputs(), testing::ElementsAre("a", "b/c", "m.py"));
}

TEST_F(watched_script, is_stopped_before_a_forbidden_write) {
  write_file(folder / "precious", "text");
  watch.forbids_writing = [](const std::filesystem::path&, const std::filesystem::path& file) {
    return file.filename() == "precious";
  };
  for (const char* script : {"echo >precious", "rm precious", "echo >other; mv other precious",
                             "ln -sf $PWD/precious link; echo >link"}) {
    EXPECT_FALSE(run(script).succeeded()) << script;
    EXPECT_EQ(read_file(folder / "precious"), "text") << script;
  }
  EXPECT_EQ(watch.uses().trespass, folder / "precious");
}

TEST_F(watched_script, leaves_a_daemon_that_can_still_open_files) {
  run("mkfifo go done; setsid -f sh -c 'echo >go; read word <go; echo $word >done' >log 2>&1; cat "
      "go");
  EXPECT_EQ(run_process({.arguments = {"sh", "-c", "echo alive >go; cat done"},
                         .directory = folder,
                         .timeout = std::chrono::seconds{20}})
                .out,
            "alive\n");
}

}  // namespace
}  // namespace perfcheck
