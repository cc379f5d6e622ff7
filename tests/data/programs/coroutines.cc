// GCC marks a coroutine's body as artificial and leaves it out; clang reports it.
#if __has_include(<coroutine>) && defined(__cpp_impl_coroutine)
#include <coroutine>

struct Numbers {
	struct promise_type {
		int value = 0;
		Numbers get_return_object() { return { std::coroutine_handle<promise_type>::from_promise(*this) }; }
		std::suspend_always initial_suspend() { return {}; }
		std::suspend_always final_suspend() noexcept { return {}; }
		std::suspend_always yield_value(int next) { value = next; return {}; }
		void return_void() {}
		void unhandled_exception() {}
	};
	std::coroutine_handle<promise_type> handle;
};

static Numbers odd_below(int limit)
{
	for (int i = 0; i < limit; i++)
		if (i % 2)
			co_yield i;
}

int main()
{
	const Numbers numbers = odd_below(8);
	int sum = 0;

	for (numbers.handle.resume(); !numbers.handle.done(); numbers.handle.resume())
		sum += numbers.handle.promise().value;
	numbers.handle.destroy();
	return sum == 16 ? 0 : 1;
}
#else
int main() { return 0; }
#endif
