/* Threads, a lock and a condition, over POSIX or Windows. C11's own are missing from too many
 * systems. */
#ifndef LOPE_BASE_THREADS_H
#define LOPE_BASE_THREADS_H

#include <stdbool.h>

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

typedef HANDLE Thread;
typedef SRWLOCK Lock;
typedef CONDITION_VARIABLE Condition;

#define THREAD_MAIN(name, argument) static DWORD WINAPI name(void *argument)
#define thread_start(thread, main, argument)                                                       \
    ((*(thread) = CreateThread(NULL, 0, main, argument, 0, NULL)) != NULL)
#define thread_join(thread) (WaitForSingleObject(thread, INFINITE), CloseHandle(thread))
#define lock_init(lock) (InitializeSRWLock(lock), true)
#define lock_free(lock) (void)(lock)
#define lock_take AcquireSRWLockExclusive
#define lock_give ReleaseSRWLockExclusive
#define condition_init(condition) (InitializeConditionVariable(condition), true)
#define condition_free(condition) (void)(condition)
#define condition_wait(condition, lock) SleepConditionVariableSRW(condition, lock, INFINITE, 0)
#define condition_wake_all WakeAllConditionVariable

#else

#include <pthread.h>

typedef pthread_t Thread;
typedef pthread_mutex_t Lock;
typedef pthread_cond_t Condition;

#define THREAD_MAIN(name, argument) static void *name(void *(argument))
#define thread_start(thread, main, argument) (pthread_create(thread, NULL, main, argument) == 0)
#define thread_join(thread) pthread_join(thread, NULL)
#define lock_init(lock) (pthread_mutex_init(lock, NULL) == 0)
#define lock_free pthread_mutex_destroy
#define lock_take pthread_mutex_lock
#define lock_give pthread_mutex_unlock
#define condition_init(condition) (pthread_cond_init(condition, NULL) == 0)
#define condition_free pthread_cond_destroy
#define condition_wait pthread_cond_wait
#define condition_wake_all pthread_cond_broadcast

#endif

#endif
