// Sends a program's CUDA calls to the model. Preloading alone would miss a runtime that is linked
// statically, as nvcc and CMake do by default. So wherever a loaded file holds a runtime, the start
// of each of its functions becomes a jump to ours. Only the process's memory changes, never the
// file.
#include "elf_file.h"
#include "gpu.h"

#include <algorithm>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <map>
#include <set>
#include <string>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __x86_64__

using Functions = std::map<std::string, std::span<char>>;

static const link_map *file_holding(const void *address) {
  Dl_info info;
  link_map *file = nullptr;
  return dladdr1(address, &info, (void **)&file, RTLD_DL_LINKMAP) ? file : nullptr;
}

// Those named like cudaMalloc or __cudaRegisterFunction.
static bool is_runtime_name(std::string_view name) {
  if (name.starts_with("__"))
    name.remove_prefix(2);
  return name.size() > 4 && name.starts_with("cuda") && isupper(name[4]) &&
         name.find('.') == name.npos;
}

static Functions runtime_functions(const link_map &file) {
  Functions functions;
  const int descriptor = open(*file.l_name ? file.l_name : "/proc/self/exe", O_RDONLY);
  if (descriptor < 0)
    return functions;
  const size_t size = lseek(descriptor, 0, SEEK_END);
  void *bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  close(descriptor);
  if (bytes == MAP_FAILED)
    return functions;
  const ElfFile elf{(const char *)bytes};
  if (const Elf64_Shdr *table = elf.find(".symtab") ?: elf.find(".dynsym"))
    for (const Elf64_Sym &symbol : elf.contents<Elf64_Sym>(*table))
      if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_shndx != SHN_UNDEF &&
          is_runtime_name(elf.name(*table, symbol)))
        functions[elf.name(*table, symbol)] = {(char *)file.l_addr + symbol.st_value,
                                               symbol.st_size};
  munmap(bytes, size);
  return functions;
}

static void not_modelled(const char *name) {
  stop("%s is not modelled: add it to tests/gpu_model", name);
}

// Functions are aligned to 16 bytes, so the plain jump always fits.
static void write_jump(std::span<char> function, const void *target, const char *argument) {
  std::string code;
  if (argument)
    code.append("\x48\xbf").append((const char *)&argument, 8); // mov rdi, argument
  code.append("\x48\xb8")
      .append((const char *)&target, 8)
      .append("\xff\xe0"); // mov rax, target; jmp rax
  if (code.size() > std::max<size_t>(function.size(), 16))
    return;
  char *page = (char *)(u64(function.data()) & -u64(getpagesize()));
  const size_t length = function.data() + code.size() - page;
  if (mprotect(page, length, PROT_READ | PROT_WRITE))
    stop("cannot redirect the CUDA runtime: %s", strerror(errno));
  memcpy(function.data(), code.data(), code.size());
  mprotect(page, length, PROT_READ | PROT_EXEC);
}

// Every program and library calls this hook of the profiler, if it is defined, before its own
// constructors. That is in time for the registration of its kernels, even under dlopen.
extern "C" __attribute__((visibility("default"))) void __gmon_start__() {
  const link_map *caller = file_holding(__builtin_return_address(0));
  const link_map *model = file_holding((void *)not_modelled);
  if (!caller || caller == model)
    return;
  const Functions theirs = runtime_functions(*caller);
  if (!theirs.contains("__cudaRegisterFatBinary"))
    return;
  static auto &names = *new std::set<std::string>; // for as long as the jumps
  const Functions ours = runtime_functions(*model);
  for (const auto &[name, function] : theirs) {
    if (ours.contains(name))
      write_jump(function, ours.at(name).data(), nullptr);
    else if (name.starts_with("cuda"))
      write_jump(function, (void *)not_modelled, names.insert(name).first->c_str());
  }
}

#endif
